package collbench.core.algorithm;

import collbench.core.collective.Workload;
import collbench.core.schedule.Schedule;

/** A portable algorithm for one collective: what each rank sends, receives and reduces. */
interface ScheduleGenerator {
    /** An algorithm that pipelines does so in pieces of {@code segmentBytes}. */
    Schedule schedule(Workload work, int rank, long segmentBytes);
}
