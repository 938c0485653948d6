package collbench.core.result;

/** What {@code replay} ran. */
public record Replay(String workload) {}
