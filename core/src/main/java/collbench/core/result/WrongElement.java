package collbench.core.result;

/** The first wrong element of the lowest rank that had one. {@code index} counts from the start of its output. */
public record WrongElement(int rank, long index, String expected, String actual) {}
