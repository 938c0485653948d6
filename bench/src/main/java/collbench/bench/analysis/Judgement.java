package collbench.bench.analysis;

import collbench.bench.text.Words;
import collbench.core.result.RunResult;
import collbench.core.result.Status;
import collbench.core.result.Verdict;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A night's verdict and the reasons for it.
 *
 * @param failures what fails the night whatever its speed
 * @param findings regressions, the worst first, then improvements
 * @param doubts regressions that may be flukes, and count only if the next run has them too
 * @param timeRatios for each of the night's points, its time over the usual one; NaN where it was not judged
 * @param visible null where no point was judged by a history of its own set-up
 * @param suspectBytes the sizes to measure again; none if the verdict is as good as retests can make it
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and a long history holds many.
public record Judgement(
        RunSummary night,
        CheckStatus verdict,
        List<String> failures,
        List<SpeedChange> findings,
        List<SpeedChange> doubts,
        List<Remark> remarks,
        int earlierNights,
        @Nullable RunSummary lastGood,
        double[] timeRatios,
        @Nullable VisibleSlowdown visible,
        List<Long> suspectBytes) {
    /** By the run's own outcome alone. */
    public static Judgement withoutHistory(RunSummary night) {
        CheckStatus verdict = night.wrongData
                ? CheckStatus.WRONG_DATA
                : night.failures.isEmpty() ? CheckStatus.PASS : CheckStatus.FAILED;
        double[] ratios = new double[night.keys().size()];
        Arrays.fill(ratios, Double.NaN);
        return new Judgement(
                night, verdict, night.failures, List.of(), List.of(), List.of(), 0, null, ratios, null, List.of());
    }

    /** The same, for a run that has a verdict of its own. */
    public static Judgement of(RunResult run, RunSummary night) {
        Judgement plain = withoutHistory(night);
        if (run.verdict() != Verdict.UNKNOWN) {
            return plain;
        }
        return plain.with(
                CheckStatus.CANNOT_TELL,
                List.of(),
                run.allFindings().stream()
                        .<Remark>map(finding -> new Remark.NoVerdict(finding.text()))
                        .toList());
    }

    /** For a file that could not be judged at all. */
    public static Judgement ofNoRun(Path file, String reason, Instant now) {
        RunResult.Builder run = new RunResult.Builder();
        run.status = Status.ERROR;
        run.error = reason;
        return withoutHistory(new RunSummary(
                RunGroup.merge(file, List.of(run.build()), List.of()).getFirst(), now));
    }

    /** A failure that only says more about one that is there, such as the sweep's own about a floor, takes its place. */
    public Judgement failedBy(String failure) {
        List<String> all = Stream.concat(failures.stream(), Stream.of(failure))
                .map(known -> failure.startsWith(known) ? failure : known)
                .distinct()
                .toList();
        return with(verdict.isBad() ? verdict : CheckStatus.FAILED, all, remarks);
    }

    Judgement noting(Remark remark) {
        return with(
                verdict,
                failures,
                Stream.concat(remarks.stream(), Stream.of(remark)).toList());
    }

    private Judgement with(CheckStatus newVerdict, List<String> newFailures, List<Remark> newRemarks) {
        return new Judgement(
                night,
                newVerdict,
                newFailures,
                findings,
                doubts,
                newRemarks,
                earlierNights,
                lastGood,
                timeRatios,
                visible,
                newFailures.isEmpty() ? suspectBytes : List.of());
    }

    /** The first reason for the verdict and, unless that is a bad one, what could have been seen. */
    public String summary() {
        if (!failures.isEmpty()) {
            return failures.getFirst();
        }
        return switch (verdict) {
            case TOO_LITTLE_HISTORY ->
                "needs " + Noise.LEAST_NIGHTS + " earlier runs of this set-up"
                        + (earlierNights < Noise.LEAST_NIGHTS
                                ? ", and has " + earlierNights + " (" + (Noise.LEAST_NIGHTS - earlierNights) + " more)"
                                : " with these points");
            case CANNOT_TELL ->
                remark(Remark.NoVerdict.class)
                        .map(Remark.NoVerdict::reason)
                        .orElseGet(() -> whyUnknown() + whatWouldShow());
            case REGRESSION ->
                firstFinding()
                        + remark(Remark.OtherNodeCount.class)
                                .map(other ->
                                        ", by bus bandwidth against runs on " + Words.count(other.nodes(), "node"))
                                .orElse("")
                        + costliestRow()
                                .map(loss -> "; a pass loses most in " + loss)
                                .orElse("");
            default -> (findings.isEmpty() ? whyPassed() : firstFinding()) + whatWouldShow();
        };
    }

    private <T extends Remark> Optional<T> remark(Class<T> kind) {
        return remarks.stream().filter(kind::isInstance).map(kind::cast).findFirst();
    }

    private String firstFinding() {
        return findings.getFirst().headline() + (findings.size() > 1 ? ", and " + (findings.size() - 1) + " more" : "");
    }

    private String whyPassed() {
        if (!doubts.isEmpty()) {
            return "nothing certain, but watch " + doubts.getFirst().headline();
        }
        return visible == null
                ? Words.count(timeRatios.length, "point") + ", not judged against a history"
                : Words.count(Robust.count(timeRatios), "point") + " within the spread of " + earlierNights
                        + " earlier runs";
    }

    private String whyUnknown() {
        long slow = Judge.farSlower(timeRatios);
        return "the verdict is unknown, since the " + earlierNights + " earlier runs are too noisy"
                + (slow == 0
                        ? ""
                        : "; " + slow + " of " + Words.count(Robust.count(timeRatios), "point") + " read over "
                                + Words.change(VisibleSlowdown.LEAST_USEFUL_RATIO));
    }

    private String whatWouldShow() {
        return visible == null
                ? ""
                : "; the smallest slowdown that would have shown is " + amount(visible.allSizes())
                        + " on all sizes, or " + amount(visible.oneSize()) + " on any one";
    }

    /** Rounded up, so as to promise no more than is true. */
    private static String amount(double ratio) {
        if (ratio > 1000) {
            return "over 1,000 times";
        }
        double steps = ratio < 2 ? 100 : 10;
        return Words.change(Math.ceil(ratio * steps) / steps).replace(" slower", "");
    }

    /** What is different from the last good run, each as "nccl: 2.27.7 -> 2.28.3". */
    public List<String> changes() {
        List<String> changes = new ArrayList<>();
        if (lastGood == null) {
            return changes;
        }
        Set<String> names = new LinkedHashSet<>(night.circumstances.keySet());
        names.addAll(lastGood.circumstances.keySet());
        if (!lastGood.circumstances.containsKey(RunGroup.NETWORK)
                || !night.circumstances.containsKey(RunGroup.NETWORK)) {
            // An older release, or another tool, did not record these.
            names.removeIf(name -> (name.equals(RunGroup.NETWORK) || name.endsWith("_path"))
                    && lastGood.circumstances.containsKey(name) != night.circumstances.containsKey(name));
        }
        if (night.lacksVersions) {
            names.retainAll(night.circumstances.keySet());
        }
        for (String name : names) {
            String before = lastGood.circumstances.getOrDefault(name, "(unset)");
            String now = night.circumstances.getOrDefault(name, "(unset)");
            if (!before.equals(now)) {
                changes.add(name + ": " + before + " -> " + now);
            }
        }
        changes.addAll(night.choices.changesSince(lastGood.choices));
        if (night.setup().nodes() != lastGood.setup().nodes()) {
            changes.add("nodes: " + lastGood.setup().nodes() + " -> "
                    + night.setup().nodes());
        }
        Set<String> newHosts = new LinkedHashSet<>(night.ranksByHost.keySet());
        newHosts.removeAll(lastGood.ranksByHost.keySet());
        if (!newHosts.isEmpty()) {
            changes.add("new hosts: " + Words.some(newHosts));
        }
        return changes;
    }

    /** Empty unless a replay's whole pass has regressed. */
    public Optional<RowLoss> costliestRow() {
        return findings.stream().anyMatch(finding -> finding.series().isPass() && finding.isRegression())
                ? RowLoss.largest(night, timeRatios)
                : Optional.empty();
    }

    /** The message size at which to look for the cause of a regression. */
    public Optional<Long> regressedBytes() {
        return costliestRow()
                .map(loss -> loss.row().bytes())
                .or(() -> worstRegression()
                        .filter(worst -> !worst.series().isPass())
                        .map(SpeedChange::worstBytes));
    }

    public Optional<SpeedChange> worstRegression() {
        return findings.stream().filter(SpeedChange::isRegression).findFirst();
    }
}
