package collbench.core.result;

/** Something that was asked for and not measured; {@code what} reads like "all_reduce half sum". */
public record Skip(String what, String reason) {}
