package collbench.core.backend;

/** A rank that the current thread drives. */
public record Member(int rank, Memory memory) {}
