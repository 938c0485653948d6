package collbench.core.algorithm;

import collbench.core.collective.Workload;
import collbench.core.schedule.Schedule;

/** A portable algorithm for one collective: what each rank sends, receives and reduces. */
interface Scheme {
    /** @param segmentBytes the size of the pieces in which to pipeline, for a scheme that does */
    Schedule schedule(Workload work, int rank, long segmentBytes);
}
