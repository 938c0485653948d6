package collbench.core.result;

/**
 * Where a rank ran. What a log does not say is empty, or -1.
 *
 * @param rank in the whole job
 * @param group its colour under a split
 */
public record RankInfo(int rank, int group, long pid, String host, int device, String busId, String deviceName) {}
