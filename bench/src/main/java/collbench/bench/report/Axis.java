package collbench.bench.report;

import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The x axis of a line chart.
 *
 * @param values rising
 * @param ticks for a named axis, what is written under each value
 * @param names for a named axis, what hovering says of each value
 */
record Axis(String label, Scale scale, List<? extends Number> values, List<String> ticks, List<String> names) {
    /** Each has its ticks and their wording in {@code axes.js}. */
    enum Scale {
        LINEAR,
        /** Logarithmic, with ticks at powers of two. */
        DOUBLING,
        SIZES,
        CLOCK,
        NAMED
    }

    Axis(String label, Scale scale, List<? extends Number> values) {
        this(label, scale, values, List.of(), List.of());
    }

    static Axis sizes(List<Long> bytes) {
        // A barrier's one size has no place on a logarithmic axis.
        return bytes.equals(List.of(0L))
                ? named("message size", List.of("none"), List.of("no message"))
                : new Axis("message size", Scale.SIZES, bytes);
    }

    static Axis clock(List<Instant> times) {
        return new Axis(
                "time (UTC)",
                Scale.CLOCK,
                times.stream().map(time -> time.toEpochMilli() / 1e3).toList());
    }

    /** Evenly spaced. */
    static Axis named(String label, List<String> ticks, List<String> names) {
        return new Axis(
                label, Scale.NAMED, IntStream.range(0, ticks.size()).boxed().toList(), ticks, names);
    }
}
