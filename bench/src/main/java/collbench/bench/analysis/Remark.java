package collbench.bench.analysis;

import java.time.Instant;
import java.util.List;

/** What a reader should know about a verdict, besides its reasons. */
public sealed interface Remark
        permits Acceptance,
                Remark.Unjudged,
                Remark.NearestSetup,
                Remark.OtherNodeCount,
                Remark.MissingHosts,
                Remark.BaselineRaised,
                Remark.Retested,
                Remark.RetestsSetAside,
                Remark.NoVerdict {
    /** Points that too few earlier runs have measured. */
    record Unjudged(int points) implements Remark {}

    record NearestSetup(int runs, List<String> differences) implements Remark {}

    /** Bus bandwidth was judged by runs on another number of nodes, where only {@code leastRatio} or more counts. */
    record OtherNodeCount(int nodes, int runs, double leastRatio) implements Remark {}

    /** Hosts of the last run on more nodes. */
    record MissingHosts(List<String> hosts, int nodes) implements Remark {}

    /** A lasting improvement took the place of the runs before it, whose times were {@code ratio} times as long. */
    record BaselineRaised(Instant time, int points, double ratio) implements Remark {}

    /** {@code flukes} are the alarms of the first launch that the others did not bear out. */
    record Retested(int launches, List<Long> sizes, List<SpeedChange> flukes) implements Remark {}

    /** Retests that ran on other hosts, buffers or network, or with another set-up, version or setting, and so say nothing of the night. */
    record RetestsSetAside(int launches) implements Remark {}

    /** The run's own reason for coming to no verdict. */
    record NoVerdict(String reason) implements Remark {}
}
