package collbench.bench.experiment.soak;

import static java.util.Objects.requireNonNull;

import collbench.bench.analysis.Drift;
import collbench.bench.engine.RankList;
import collbench.bench.engine.RunEvent;
import collbench.bench.engine.RunListener;
import collbench.bench.experiment.soak.SensorReader.Reading;
import collbench.bench.text.SoakWords;
import collbench.bench.text.Words;
import collbench.core.collective.Workload;
import collbench.core.result.Finding;
import collbench.core.result.Point;
import collbench.core.result.RunResult;
import collbench.core.result.SoakLog;
import collbench.core.result.StallEvent;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Turns what the workers measured and read into a soak's result, findings and lines. The worker that leads has it. */
final class SoakRecorder {
    private static final double SAVE_EVERY_S = 5;
    private static final double LARGEST_USEFUL_DRIFT = 1.5;

    private final SoakOptions options;
    private final List<Workload> points;
    private final RunListener listener;
    private final Consumer<Consumer<RunResult.Builder>> result;
    private final Timeline timeline;
    private final StallLog stalls;
    private final HardwareLog hardware = new HardwareLog();
    private final SoakTable table;
    private final long gpus;
    private final double startS;
    private Optional<String> firstFaults = Optional.empty();
    private long validations;
    private double elapsedS;
    private double samplingS;
    private double saveAtS;

    /** @param run the result so far, which has the ranks */
    SoakRecorder(
            SoakOptions options,
            List<Workload> points,
            RunResult run,
            Instant start,
            RunListener listener,
            Consumer<Consumer<RunResult.Builder>> result) {
        this.options = options;
        this.points = points;
        this.listener = listener;
        this.result = result;
        this.timeline = new Timeline(points.size(), options.duration());
        this.stalls = new StallLog(
                points,
                run.devices(),
                requireNonNull(run.method()).gpusPerThread(),
                options.maxStall().toNanos(),
                start);
        this.table = new SoakTable(points, line -> listener.event(new RunEvent.Line(line)));
        this.gpus = "host".equals(run.memory())
                ? 0
                : run.devices().stream()
                        .map(rank -> rank.host() + rank.busId())
                        .distinct()
                        .count();
        this.startS = seconds(Duration.between(Instant.parse(requireNonNull(run.startTime())), start));
        table.begin(options, run.devices());
    }

    /** Of a soak that has not begun. */
    static SoakLog emptyLog(SoakOptions options) {
        return new SoakLog(
                seconds(options.duration()),
                0,
                options.maxStall().toNanos() / 1000,
                0,
                0,
                0,
                List.of(),
                List.of(),
                List.of());
    }

    void add(int index, Point point) {
        timeline.add(index, point);
        validations++;
    }

    /** Whether it should have {@link #sampled} called now, however recent the last call was. */
    boolean wantsSample(int lastIndex, long elapsedNs) {
        return stalls.isWaiting() || timeline.isDue(lastIndex, (double) elapsedNs / 1e9);
    }

    /** @param laps see {@link StallLog#add} */
    void sampled(
            int lastIndex, long elapsedNs, long samplingNs, long laps, List<Delay> delays, List<Reading> readings) {
        elapsedS = (double) elapsedNs / 1e9;
        samplingS = (double) samplingNs / 1e9;
        timeline.add(hardware.add(readings));
        boolean wasClean = stalls.count() == 0;
        List<StallEvent> found = stalls.add(delays, laps, hardware);
        found.forEach(_ -> timeline.addStall());
        Optional<SoakLog.Interval> interval =
                timeline.isDue(lastIndex, elapsedS) ? Optional.of(timeline.close(elapsedS, endS())) : Optional.empty();
        // Before any finding, so that a run which is ended just now has the stall that its finding names.
        record();
        if (wasClean && !found.isEmpty()) {
            find(Finding.Kind.STALL, "a stall of " + SoakWords.stall(found.getFirst()));
        }
        boolean news = !found.isEmpty();
        if (firstFaults.isEmpty()) {
            firstFaults = hardware.faults();
            news |= firstFaults.isPresent();
            firstFaults.ifPresent(text ->
                    find(Finding.Kind.HARDWARE_ERRORS, "errors after " + SoakWords.time(elapsedS) + ": " + text));
        }
        if (elapsedS >= saveAtS || news) {
            saveAtS = elapsedS + SAVE_EVERY_S;
            listener.event(new RunEvent.Checkpoint());
        }
        found.forEach(table::stall);
        interval.ifPresent(closed -> table.interval(elapsedS, closed));
    }

    void finish() {
        if (stalls.count() > 1) {
            find(
                    Finding.Kind.STALL,
                    stalls.count() + " stalls in all, the longest of "
                            + SoakWords.stall(stalls.longest().orElseThrow()));
        }
        if (!hardware.faults().equals(firstFaults)) {
            find(
                    Finding.Kind.HARDWARE_ERRORS,
                    "errors in all: " + hardware.faults().orElseThrow());
        }
        List<String> drifts = IntStream.range(0, points.size())
                .boxed()
                .flatMap(index -> timeline.drift(index).filter(Drift::isFound).stream()
                        .map(drift -> SoakTable.name(points.get(index)) + " ended " + Words.change(drift.ratio())
                                + " than it began"))
                .toList();
        if (!drifts.isEmpty()) {
            find(Finding.Kind.DRIFT, "the speed drifted: " + RankList.some(drifts, "; "));
        }
        if (leastDrift().isEmpty()) {
            listener.warning("the soak was too short to judge drift");
        } else if (drifts.isEmpty() && leastDrift().orElseThrow() > LARGEST_USEFUL_DRIFT) {
            listener.warning("the soak was too noisy to judge drift: only " + driftCoverage());
        }
        hardware.warnings().forEach(listener::warning);
        List<Point> totals = timeline.totals();
        // Through the listener, which makes the finding of wrong data.
        result.accept(run -> run.points.clear());
        listener.points(totals);
        table.end(totals, coverage(true));
        SoakLog log = log(true);
        result.accept(run -> run.soak = log);
    }

    private void record() {
        List<Point> totals = timeline.totals();
        List<StallEvent> kept = stalls.kept();
        SoakLog log = log(false);
        result.accept(run -> {
            run.points.clear();
            run.points.addAll(totals);
            run.stalls = kept;
            run.soak = log;
        });
    }

    private SoakLog log(boolean finished) {
        return new SoakLog(
                seconds(options.duration()),
                brief(elapsedS),
                options.maxStall().toNanos() / 1000,
                stalls.count(),
                stalls.jvmPauses(),
                validations,
                coverage(finished),
                timeline.intervals(endS()),
                hardware.gpus());
    }

    private List<String> coverage(boolean finished) {
        List<String> lines = new ArrayList<>();
        lines.add("Data: " + Words.count(validations, "operation") + " validated, one every "
                + SoakWords.time(elapsedS / (double) Math.max(1, validations)) + ".");
        lines.add("Stalls: " + stalls.count() + " past " + SoakWords.time(seconds(options.maxStall())) + " in "
                + SoakWords.time(elapsedS) + ". Sampling and saving took " + Math.round(100 * samplingS / elapsedS)
                + "% of that, when only a frozen rank would have shown."
                + (stalls.jvmPauses() == 0
                        ? ""
                        : " Not counted: " + Words.count(stalls.jvmPauses(), "pause") + " of the JVM's own."));
        lines.add("Drift: " + (finished ? driftCoverage() : "not judged, since the soak has not come to its end."));
        lines.add(hardware.coverage(gpus));
        return lines;
    }

    /** The smallest that would have shown at every point. */
    private Optional<Double> leastDrift() {
        return IntStream.range(0, points.size())
                .boxed()
                .flatMap(index -> timeline.drift(index).stream())
                .map(Drift::leastSeen)
                .max(Double::compare);
    }

    private String driftCoverage() {
        return leastDrift()
                .map(least -> "an end " + Words.change(least) + " than the start would have shown.")
                .orElse("not judged, since that takes " + Drift.FEWEST_INTERVALS + " intervals.");
    }

    private void find(Finding.Kind kind, String text) {
        listener.finding(new Finding(kind, text));
    }

    private double endS() {
        return brief(startS + elapsedS);
    }

    private static double brief(double seconds) {
        return Math.rint(seconds * 1e3) / 1e3;
    }

    private static double seconds(Duration time) {
        return (double) time.toNanos() / 1e9;
    }
}
