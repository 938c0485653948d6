package collbench.bench.experiment.soak;

import collbench.bench.analysis.Robust;
import collbench.bench.engine.timing.Heartbeat;
import collbench.core.result.StallEvent.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Divides all of one worker's time into steps, and keeps those that took too long. A step begins where the last one
 * ended, so no delay can fall between two. A step of the usual length allocates nothing.
 */
final class Laps {
    /** The usual time of a step is the median of so many before it. */
    private static final int REMEMBERED = 15;

    private static final int STEPS = Step.values().length;

    private final Heartbeat heartbeat;
    private final WaitCountingJob job;
    private final long notableNs;
    private final double[][] recentNs;
    private final int[] nextSlot;
    private final List<Delay> delays = new ArrayList<>();
    private Heartbeat.Clocks start = new Heartbeat.Clocks();
    private Heartbeat.Clocks end = new Heartbeat.Clocks();
    private long waitedAtStartNs;
    private long count;
    private long samplingNs;

    /** @param notableNs well under {@code --max-stall}, so that all workers tell of a stall that is just past it */
    Laps(Heartbeat heartbeat, WaitCountingJob job, int points, long notableNs) {
        this.heartbeat = heartbeat;
        this.job = job;
        this.notableNs = notableNs;
        this.recentNs = new double[points * STEPS][REMEMBERED];
        this.nextSlot = new int[recentNs.length];
        Arrays.stream(recentNs).forEach(times -> Arrays.fill(times, Double.NaN));
        this.waitedAtStartNs = job.waitedNs();
        heartbeat.read(start);
    }

    @SuppressWarnings("EnumOrdinal") // An index that never leaves this class.
    void ended(int point, Step step) {
        heartbeat.read(end);
        int kind = point * STEPS + step.ordinal();
        long lapNs = end.nowNs - start.nowNs;
        if (lapNs > notableNs) {
            // A batch of many slow operations is no stall.
            long lateNs = Math.min(excessNs(step, lapNs, Robust.median(recentNs[kind])), end.longestOperationNs);
            for (Heartbeat.Freeze freeze : end.freezes) {
                long excessNs = Math.max(freeze.lengthNs(), end.freezes.size() == 1 ? lateNs : 0);
                keep(point, step, freeze.startNs(), excessNs, freeze.lengthNs());
            }
            if (end.freezes.isEmpty() && lateNs > notableNs) {
                keep(point, step, start.nowNs, lateNs, 0);
            }
        }
        recentNs[kind][nextSlot[kind]] = (double) lapNs;
        nextSlot[kind] = (nextSlot[kind] + 1) % REMEMBERED;
        samplingNs += step == Step.SAMPLING ? lapNs : 0;
        waitedAtStartNs = job.waitedNs();
        count++;
        Heartbeat.Clocks spare = start;
        start = end;
        end = spare;
    }

    private void keep(int point, Step step, long startNs, long excessNs, long frozenNs) {
        long jvmNs = end.jvmNs - start.jvmNs;
        long waitedNs = job.waitedNs() - waitedAtStartNs;
        delays.add(new Delay(job.member(), count, point, step, startNs, excessNs, frozenNs, jvmNs, waitedNs));
    }

    /** Nothing where only a frozen process counts. */
    private static long excessNs(Step step, long lapNs, double usualNs) {
        // A slow disk or management library is no stall.
        if (step == Step.SAMPLING || Double.isNaN(usualNs)) {
            return 0;
        }
        // Filling and comparing large buffers is no operation, and may well take a good part longer at times.
        boolean fillsBuffers = step == Step.PREPARING || step == Step.VALIDATING;
        return fillsBuffers && (double) lapNs < 2 * usualNs ? 0 : lapNs - (long) usualNs;
    }

    long count() {
        return count;
    }

    long samplingNs() {
        return samplingNs;
    }

    boolean hasDelays() {
        return !delays.isEmpty();
    }

    /** Those since the last call, with {@code byNs} added to their start. */
    List<Delay> take(long byNs) {
        List<Delay> taken = delays.stream().map(delay -> delay.shifted(byNs)).toList();
        delays.clear();
        return taken;
    }
}
