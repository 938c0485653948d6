package collbench.bench.cli;

import collbench.bench.engine.Request;
import collbench.bench.engine.RunListener;
import collbench.bench.experiment.certify.Certify;
import collbench.bench.experiment.certify.Goal;
import collbench.bench.report.Sheet;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The arguments of {@code certify}. */
@Command(
        name = "certify",
        sortOptions = false,
        abbreviateSynopsis = true,
        description =
                "Holds hosts, pairs, switches and the whole rack against their expected bandwidth. Exits 1 if it fails, and 5 if it cannot tell.")
final class CertifyCommand extends MeasuringCommand {
    private static final String NUMBER = "(\\d{1,9}(?:\\.\\d+)?|\\.\\d+)";
    /** A capital B would be bytes. */
    private static final Pattern RATE = Pattern.compile(NUMBER + " ?([MGTmgt])(?:b(?:it)?(?:/s|ps)?)?");

    @Option(
            names = "--link-rate",
            paramLabel = "RATE",
            description = "A host's whole rate in bits a second, such as 3200G (its RDMA ports' rates in sysfs).")
    private @Nullable String linkRate;

    @Option(
            names = "--min-efficiency",
            paramLabel = "PERCENT",
            description = "The share of its expected figure that a check must reach (85%%).")
    private String minEfficiency = "85%";

    @Mixin
    private TopologyOption topology = new TopologyOption();

    @Option(
            names = "--oversubscription",
            paramLabel = "RATIO",
            description = "The rate of a switch's hosts over that of its uplinks, such as 2:1 (1:1).")
    private String oversubscription = "1:1";

    @Option(
            names = "--host-figures",
            paramLabel = "FILE",
            description = "A CSV of device, ranks, gb_s and source, in place of the built-in figures for a host alone.")
    private @Nullable Path hostFigures;

    @Option(
            names = {"-b", "--minbytes"},
            paramLabel = "SIZE",
            converter = SizeConverter.class,
            description = "The first message (1M). A check's message grows until it takes 80 ms.")
    private @Nullable Long minBytes;

    @Option(
            names = {"-e", "--maxbytes"},
            paramLabel = "SIZE",
            converter = SizeConverter.class,
            description = "The largest message (4G on GPUs, else 64M to 1G by the ranks).")
    private @Nullable Long maxBytes;

    @Option(
            names = "--exclude-file",
            paramLabel = "FILE",
            description = "Write the slow hosts here, for sbatch --exclude.")
    private @Nullable Path excludeFile;

    @Override
    protected Supplier<Certify> experiments(Request request) {
        if (minBytes != null && maxBytes != null) {
            SizeOptions.requireInOrder(minBytes, maxBytes);
        }
        Goal goal = new Goal(
                linkRate == null ? OptionalDouble.empty() : OptionalDouble.of(gigabytesPerSecond(linkRate)),
                share(minEfficiency),
                ratio(oversubscription),
                Optional.ofNullable(hostFigures));
        return () -> new Certify(request, goal, topology.source(), optional(minBytes), optional(maxBytes));
    }

    @Override
    Request request(JobOptions options) {
        return options.request(argumentsAfter("certify"), Optional.empty());
    }

    @Override
    List<RunListener> listeners() {
        return excludeFile == null ? List.of() : List.of(new ExcludeFile(excludeFile));
    }

    @Override
    Console console() {
        return new SummaryConsole(run -> run.certificate() == null ? "" : new Sheet(run).brief(), false);
    }

    static double gigabytesPerSecond(String text) {
        Matcher rate = RATE.matcher(text.strip());
        Flags.refuseIf(
                !rate.matches() || Double.parseDouble(rate.group(1)) == 0,
                "--link-rate '" + text + "' must be bits a second with M, G or T, such as 3200G");
        int power = "MGT".indexOf(rate.group(2).toUpperCase(Locale.ROOT)) - 1;
        return new BigDecimal(rate.group(1)).scaleByPowerOfTen(3 * power).doubleValue() / Byte.SIZE;
    }

    /** Without the sign, 0.85 and 85 are both 85%, and 1 could be either. */
    static double share(String text) {
        Matcher share = Pattern.compile(NUMBER + " ?(%?)").matcher(text.strip());
        double number = share.matches() ? Double.parseDouble(share.group(1)) : 0;
        Flags.refuseIf(
                number == 0 || number > 100 || (number == 1 && share.group(2).isEmpty()),
                "--min-efficiency '" + text + "' must be a percentage above 0 and up to 100, such as 85%");
        return number < 1 && share.group(2).isEmpty() ? number : number / 100;
    }

    static double ratio(String text) {
        Matcher parts = Pattern.compile(NUMBER + "(?::" + NUMBER + ")?").matcher(text.strip());
        double ratio = parts.matches()
                ? Double.parseDouble(parts.group(1))
                        / Double.parseDouble(Objects.requireNonNullElse(parts.group(2), "1"))
                : 0;
        Flags.refuseIf(
                !Double.isFinite(ratio) || ratio < 1,
                "--oversubscription '" + text + "' must be a ratio of at least 1:1, such as 2:1");
        return ratio;
    }

    private static OptionalLong optional(@Nullable Long bytes) {
        return bytes == null ? OptionalLong.empty() : OptionalLong.of(bytes);
    }
}
