package collbench.core.result;

import java.util.List;
import java.util.Map;

/**
 * How the error counters of one RDMA port moved during a run.
 *
 * @param moved by the kernel's names; a counter that stood still is left out
 * @param saturated counters that stand at their largest value, and so cannot move until somebody resets them
 */
public record PortCounters(String host, String device, int port, Map<String, Long> moved, List<String> saturated) {}
