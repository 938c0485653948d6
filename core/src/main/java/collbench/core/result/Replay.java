package collbench.core.result;

import java.util.List;

/**
 * What {@code replay} ran. Its rows are the run's points.
 *
 * @param source the files that the workload came from
 * @param digest equal for equal workloads, wherever they came from
 * @param leftOutShare of the traced bytes, from 0 to 1
 * @param caveats what was left out, assumed or changed
 */
public record Replay(String source, String digest, double leftOutShare, List<String> caveats) {}
