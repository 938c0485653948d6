package collbench.core.result;

/** Two close sizes whose times do not fit together. */
public record Cliff(String collective, long fromBytes, long toBytes) {}
