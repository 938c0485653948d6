package collbench.bench.experiment.soak;

import collbench.core.result.StallEvent.Step;

/**
 * A step that took one worker too long.
 *
 * @param lap the step's number, which is the same on all workers
 * @param startNs on the worker's own clock; once it is sent, since the start of the soak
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
    Delay shifted(long byNs) {
        return new Delay(worker, lap, point, step, startNs + byNs, excessNs, frozenNs, jvmNs, waitedNs);
    }
}
