package collbench.bench.experiment.tune;

import collbench.bench.experiment.sweep.Choice;
import collbench.core.collective.Collective;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;

/**
 * What the command line asks of {@code tune}.
 *
 * @param verify to measure the file's rules, and write nothing
 * @param maxBytes by default it depends on the memory
 * @param excluded candidates, each with or without a collective and a colon before it
 * @param commutative whether every reduction that the rules will meet is commutative
 */
public record TuneOptions(
        Choice<Collective> collectives,
        Path rules,
        boolean verify,
        long minBytes,
        OptionalLong maxBytes,
        int stepFactor,
        List<String> excluded,
        boolean commutative) {}
