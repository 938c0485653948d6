package collbench.bench.experiment.soak;

import collbench.core.collective.Workload;
import collbench.core.result.RankInfo;
import collbench.core.result.StallEvent;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Makes stalls of the workers' delays. It counts all, and keeps the longest. */
final class StallLog {
    static final int MOST_KEPT = 1000;
    private static final int MOST_RANKS = 64;
    private static final int MOST_HOSTS = 16;
    private static final Comparator<StallEvent> BY_DURATION = Comparator.comparingLong(StallEvent::durationUs);

    private final List<Workload> points;
    private final List<RankInfo> ranks;
    private final int ranksPerWorker;
    private final long maxStallNs;
    private final Instant start;
    private final List<Delay> pending = new ArrayList<>();
    private final List<StallEvent> kept = new ArrayList<>();
    private long count;
    private long jvmPauses;

    StallLog(List<Workload> points, List<RankInfo> ranks, int ranksPerWorker, long maxStallNs, Instant start) {
        this.points = points;
        this.ranks = ranks;
        this.ranksPerWorker = ranksPerWorker;
        this.maxStallNs = maxStallNs;
        this.start = start;
    }

    /**
     * Returns the new stalls.
     *
     * @param laps how many steps have ended; a holdup in the last of them waits for the delays of the next
     */
    List<StallEvent> add(List<Delay> delays, long laps, HardwareLog hardware) {
        pending.addAll(delays);
        List<Holdup> holdups = Holdup.among(pending);
        pending.clear();
        List<StallEvent> stalls = new ArrayList<>();
        for (Holdup holdup : holdups) {
            if (holdup.firstLap() >= laps - 1) {
                pending.addAll(holdup.delays());
            } else if (holdup.excessNs() > maxStallNs && holdup.isOfJvm()) {
                jvmPauses++;
            } else if (holdup.excessNs() > maxStallNs) {
                stalls.add(stall(holdup, hardware));
            }
        }
        count += stalls.size();
        kept.addAll(stalls);
        while (kept.size() > MOST_KEPT) {
            kept.remove(Collections.min(kept, BY_DURATION));
        }
        return stalls;
    }

    boolean isWaiting() {
        return !pending.isEmpty();
    }

    /** In the order of their time. */
    List<StallEvent> kept() {
        return List.copyOf(kept);
    }

    Optional<StallEvent> longest() {
        return kept.stream().max(BY_DURATION);
    }

    long count() {
        return count;
    }

    long jvmPauses() {
        return jvmPauses;
    }

    private StallEvent stall(Holdup holdup, HardwareLog hardware) {
        List<RankInfo> late = holdup.lateWorkers().stream()
                .flatMap(worker -> ranks.subList(worker * ranksPerWorker, (worker + 1) * ranksPerWorker).stream())
                .toList();
        Delay origin = holdup.origin();
        Workload work = points.get(origin.point());
        return new StallEvent(
                start.plusNanos(origin.startNs()).truncatedTo(ChronoUnit.MILLIS).toString(),
                holdup.excessNs() / 1000,
                work.collective().label(),
                work.bytes(),
                origin.step(),
                holdup.cause(),
                late.size(),
                late.stream().map(RankInfo::rank).limit(MOST_RANKS).toList(),
                late.stream().map(RankInfo::host).distinct().limit(MOST_HOSTS).toList(),
                hardware.latestOf(late));
    }
}
