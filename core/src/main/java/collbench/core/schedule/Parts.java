package collbench.core.schedule;

/** Splits {@code total} elements into {@code parts} stretches whose lengths differ by one at most. */
public record Parts(long total, int parts) {
    public long offset(int part) {
        return part * (total / parts) + Math.min(part, total % parts);
    }

    public long count(int part) {
        return offset(part + 1) - offset(part);
    }
}
