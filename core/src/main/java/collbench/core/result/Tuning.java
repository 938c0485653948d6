package collbench.core.result;

/** What {@code tune} found. */
public record Tuning(String library) {}
