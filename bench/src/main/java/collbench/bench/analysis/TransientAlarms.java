package collbench.bench.analysis;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Alarms that were gone the next night. Real noise is a narrow core with rare jumps, each at another size, so no point's
 * own spread foretells them. Where a set-up has shown such jumps from its start, one of their kind must be seen on two
 * nights running. Jumps that begin later are a fault, and are not learnt unless a run is accepted.
 */
final class TransientAlarms {
    private static final int MOST_NIGHTS = 40;

    /** A pause of a few hundred microseconds does this to one batch, on the calmest cluster. */
    private static final double HICCUP_RATIO = 1.15;

    /** A finding is beyond doubt at the square of the flukes' ratio, or at this multiple of it. */
    private static final double MARGIN = 4;

    /** A finding is held only against flukes of its own kind. */
    private record Kind(boolean ofTails, boolean narrow) {}

    /** All of a night's regressions, those in doubt too. */
    record Alarms(RunSummary night, List<SpeedChange> findings) {
        boolean repeat(SpeedChange finding) {
            return findings.stream().anyMatch(finding::overlaps);
        }

        /** A night that is slow all over has ragged edges, and they are not narrow findings. */
        private Kind kindOf(SpeedChange finding) {
            boolean ofTails = finding.metric() != Metric.TIME;
            IntSummaryStatistics sizes = findings.stream()
                    .filter(other -> (other.metric() != Metric.TIME) == ofTails)
                    .mapToInt(SpeedChange::sizes)
                    .summaryStatistics();
            return new Kind(
                    ofTails,
                    sizes.getMax() <= (ofTails ? 4 : 2)
                            && sizes.getSum() <= night.keys().size() / 2);
        }
    }

    /** For each night, the largest ratio of each kind among the findings that the next night did not have. */
    private final Deque<Map<Kind, Double>> recent = new ArrayDeque<>();

    private List<Map<Kind, Double>> usual = List.of();
    private @Nullable Alarms last;
    private int nights;

    void learn(Alarms tonight) {
        if (last != null) {
            recent.add(last.findings.stream()
                    .filter(finding -> !tonight.repeat(finding))
                    .collect(Collectors.toMap(last::kindOf, SpeedChange::ratio, Math::max)));
        }
        if (recent.size() > MOST_NIGHTS) {
            recent.remove();
        }
        boolean restless = usual.stream().filter(night -> !night.isEmpty()).count() > 1;
        if (++nights <= (restless ? MOST_NIGHTS : Level.NIGHTS)) {
            accept();
        }
        last = tonight;
    }

    /** Makes the flukes of the last nights the usual ones. */
    void accept() {
        usual = List.copyOf(recent);
    }

    /** Whether one of tonight's regressions needs another night to count. */
    boolean doubts(SpeedChange finding, Alarms tonight) {
        if (last == null || last.repeat(finding)) {
            return false;
        }
        Kind kind = tonight.kindOf(finding);
        if (kind.narrow && (kind.ofTails ? nights < Level.NIGHTS : isHiccup(finding, last.night, tonight.night))) {
            return true;
        }
        return finding.ratio() < beyondFlukes(kind);
    }

    /** The ratio from which a slowdown of many sizes counts on its first night. */
    double wideDoubt() {
        return beyondFlukes(new Kind(false, false));
    }

    /** The same for one size of a night. */
    double narrowDoubt(RunSummary night) {
        return Math.max(
                beyondFlukes(new Kind(false, true)),
                night.keys().size() >= Noise.LEAST_POINTS_TO_SHARE ? HICCUP_RATIO : 1);
    }

    private double beyondFlukes(Kind kind) {
        // Any history has a bad night now and then, mostly slow over many sizes. That must not blunt the check.
        int badNights = kind.narrow ? Math.max(kind.ofTails ? 0 : 1, usual.size() / 15) : Math.max(2, usual.size() / 5);
        double ratio = ratioAfter(badNights, kind);
        return ratio * Math.min(ratio, MARGIN);
    }

    /** One point of a sweep alone, a little slower, and most of that since last night. */
    private static boolean isHiccup(SpeedChange finding, RunSummary before, RunSummary night) {
        PointKey key = finding.worstPoint();
        return finding.sizes() == 1
                && !finding.bothPlacements()
                && finding.ratio() < HICCUP_RATIO
                && night.keys().size() >= Noise.LEAST_POINTS_TO_SHARE
                && night.figure(Metric.TIME, key) / before.figure(Metric.TIME, key) > Math.sqrt(finding.ratio());
    }

    /** The largest fluke of a kind, without the worst nights. */
    private double ratioAfter(int worstNights, Kind kind) {
        return usual.stream()
                .map(night -> night.getOrDefault(kind, 1.0))
                .sorted(Comparator.reverseOrder())
                .skip(worstNights)
                .findFirst()
                .orElse(1.0);
    }
}
