package collbench.bench.experiment.soak;

import collbench.core.result.StallEvent.Step;

/**
 * A step that took one worker too long.
 *
 * @param lap the step's number, which is the same on all workers
 * @param startNs of the freeze, or else of the step: on the worker's own clock, or once sent, since the soak began
 * @param excessNs past the step's usual time
 * @param frozenNs for which the process did not run
 * @param jvmNs the processor time of its compilers and collector
 * @param waitedNs in barriers, for other workers
 */
record Delay(
        int worker,
        long lap,
        int point,
        Step step,
        long startNs,
        long excessNs,
        long frozenNs,
        long jvmNs,
        long waitedNs) {
    boolean isFreeze() {
        return frozenNs > 0;
    }

    boolean overlaps(Delay other) {
        return startNs < other.endNs() && other.startNs < endNs();
    }

    private long endNs() {
        return startNs + (isFreeze() ? frozenNs : excessNs);
    }

    Delay shifted(long byNs) {
        return new Delay(worker, lap, point, step, startNs + byNs, excessNs, frozenNs, jvmNs, waitedNs);
    }
}
