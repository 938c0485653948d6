package collbench.bench.cli;

import collbench.bench.engine.Request;
import collbench.bench.engine.measure.SizeRange;
import collbench.core.result.Method;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How each point is timed and checked. */
final class TimingOptions {
    private static final int MOST_TAIL_SAMPLES = 10_000_000;
    private static final int MOST_UNALIGN_ELEMENTS = 1 << 20;

    @Option(
            names = {"-n", "--iters"},
            paramLabel = "N",
            description =
                    "Time one batch of N operations, as nccl-tests does. Without it, the median of as many batches of 20 as it takes.")
    private @Nullable Integer iterations;

    @Option(
            names = {"-m", "--agg_iters"},
            paramLabel = "N",
            description = "Operations in each iteration, issued as one group (1).")
    private int aggregated = 1;

    @Option(
            names = {"-w", "--warmup_iters"},
            paramLabel = "N",
            description = "Operations that warm the library at each size (1).")
    private int warmup = 1;

    @Option(
            names = {"-c", "--check"},
            paramLabel = "N",
            description = "Rounds of checking for each point (1); 0 for none.")
    private int checkRounds = 1;

    @Option(
            names = {"-z", "--blocking"},
            paramLabel = "0|1|2|3",
            description =
                    "After each operation: nothing (0); wait and barrier (1); wait (2); wait and an untimed barrier (3).")
    private int blocking;

    @Option(
            names = {"-a", "--average"},
            paramLabel = "0|1|2|3",
            description = "Report the time of rank 0, the mean (1), the fastest or the slowest rank.")
    private int average = 1;

    @Option(
            names = {"-G", "--cudagraph"},
            paramLabel = "N",
            description = "Capture each batch as a graph, and launch that N times (0).")
    private int graphLaunches;

    @Option(
            names = {"-C", "--report_cputime"},
            paramLabel = "0|1",
            description = "Report the time to issue, not to complete (0).")
    private int cpuTime;

    @Option(
            names = {"-u", "--unalign"},
            paramLabel = "N",
            converter = ReusedFlags.Unalign.class,
            description = "Start the buffers at this element (0).")
    private int unalign;

    @Option(names = "--one-buffer", description = "Do not rotate the buffers. With -z 3, that is how OSU times.")
    private boolean oneBuffer;

    @Option(
            names = {"-E", "--rotating_tensor"},
            paramLabel = "0|1",
            description = "Take turns on two positions in the buffers, 192 MiB apart, as rccl-tests does (0).")
    private int rotatingTensor;

    @Option(
            names = {"-F", "--cache_flush"},
            paramLabel = "N",
            description = "Flush an AMD GPU's instruction cache before every Nth operation; 0 (default) for never.")
    private int cacheFlushInterval;

    @Option(
            names = "--time-per-point",
            paramLabel = "TIME",
            description = "The budget of the batches, and again of the tails (100ms). Units: ms (default), s, m, h.")
    private String timePerPoint = "100ms";

    @Option(
            names = "--tail-samples",
            paramLabel = "N",
            description = "Time exactly N single operations for the tails; 0 for none. By default up to 1000.")
    private @Nullable Integer tailSamples;

    Method method(Request request, SizeRange sizes) {
        Flags.refuseIf(
                blocking != 0 && graphLaunches > 0,
                "-z " + blocking + " cannot be combined with -G: a graph cannot wait for its stream");
        Flags.refuseIf(
                request.options().nullStream() && graphLaunches > 0,
                "-y 1 cannot be combined with -G: the null stream cannot be captured");
        Flags.refuseIf(rotatingTensor == 1 && oneBuffer, "-E 1 cannot be combined with --one-buffer");
        Flags.refuseIf(
                unalign > MOST_UNALIGN_ELEMENTS,
                "-u must be from 0 to " + MOST_UNALIGN_ELEMENTS + ", not " + unalign
                        + "; the CU mask of older rccl-tests is not supported, so remove it");
        if (iterations != null) {
            Flags.atLeast("-n", iterations, 1);
        }
        return new Method(
                request.threads(),
                request.gpusPerThread().orElse(1),
                sizes.minBytes(),
                sizes.maxBytes(),
                sizes.stepBytes(),
                sizes.stepFactor(),
                Flags.atLeast("-w", warmup, 0),
                iterations,
                Flags.atLeast("-m", aggregated, 1),
                Flags.atLeast("-c", checkRounds, 0),
                Flags.atLeast("-G", graphLaunches, 0),
                Flags.inRange("-z", blocking, 0, 3),
                Flags.inRange("-a", average, 0, 3),
                Flags.inRange("-u", unalign, 0, MOST_UNALIGN_ELEMENTS),
                Flags.isOn("-C", cpuTime),
                oneBuffer,
                Flags.isOn("-E", rotatingTensor),
                Flags.atLeast("-F", cacheFlushInterval, 0));
    }

    long budgetNs() {
        return nanoseconds(timePerPoint);
    }

    OptionalInt tailSamples() {
        return tailSamples == null
                ? OptionalInt.empty()
                : OptionalInt.of(Flags.inRange("--tail-samples", tailSamples, 0, MOST_TAIL_SAMPLES));
    }

    static long nanoseconds(String timePerPoint) {
        return Durations.parse("--time-per-point", timePerPoint, "ms").toNanos();
    }
}
