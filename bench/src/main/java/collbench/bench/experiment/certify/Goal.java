package collbench.bench.experiment.certify;

import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalDouble;

/**
 * What the user says that the rack should do.
 *
 * @param linkRateGbS a host's whole rate, in gigabytes a second
 * @param minEfficiency the share of its expected figure that a check must reach
 * @param oversubscription the rate of a switch's hosts over that of its uplinks
 * @param hostFigures replaces the built-in table of figures for a host alone
 */
public record Goal(
        OptionalDouble linkRateGbS, double minEfficiency, double oversubscription, Optional<Path> hostFigures) {}
