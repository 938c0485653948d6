package collbench.bench.experiment.sweep;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongUnaryOperator;

/**
 * Looks for cliffs between two sizes. A time that is a latency plus a cost for each byte never falls as the size grows,
 * and grows no faster than the size. How far two times lie outside of that is their misfit.
 *
 * <p>Sizes are only ever compared with those that were timed in turn with them, so a machine whose speed drifts makes no
 * cliff. The search picks the largest misfit that it can find, and so flatters it; only fresh batches can confirm one.
 */
final class CliffSearch {
    /** The median batch, and its 95% interval. */
    record Timing(double medianUs, double lowUs, double highUs) {}

    /** Gives every worker the same figures, so that all take the same steps. */
    interface Timer {
        List<Timing> time(List<Long> sizes, int rounds);
    }

    /** Two close sizes, as they are asked for. It is {@code sure} unless the noise could explain it. */
    record Step(long from, long to, Timing before, Timing after, boolean sure) {
        double low() {
            return after.lowUs / before.highUs;
        }

        double high() {
            return after.highUs / before.lowUs;
        }
    }

    /** The least misfit that is a cliff. */
    static final double CLIFF = 1.25;

    /** What must be left of it at the unfavourable ends of both intervals. */
    private static final double BEYOND_NOISE = 1.1;

    /** Worth a closer look. A cliff shows less between sizes that lie apart, since the time may grow with them. */
    private static final double SUSPECT = 1.1;

    /** A slow stretch may lie wholly between two of the sweep's sizes, so every gap is looked into. */
    private static final int SIZES_PER_DOUBLING = 6;

    /** Sizes are multiples of this share of a power of two. Odd ones would differ in their alignment too. */
    private static final int GRAINS = 32;

    private static final int SEARCH_ROUNDS = 7;
    private static final List<Integer> CONFIRMING_ROUNDS = List.of(21, 41, 81, 161);
    private static final int CONFIRMATIONS = 2;

    private final Timer timer;
    private final LongUnaryOperator bytesOf;

    /** @param bytesOf a size that is asked for, once it is rounded to whole elements and blocks */
    CliffSearch(Timer timer, LongUnaryOperator bytesOf) {
        this.timer = timer;
        this.bytesOf = bytesOf;
    }

    /** In rising order. */
    List<Step> between(long from, long to) {
        List<Step> steps = new ArrayList<>();
        // A doubling at a time: a batch that suits a large size is too short for a small one.
        for (long start = Math.max(1, from); start < to; start *= 2) {
            List<Long> sizes = spread(start, Math.min(to, 2 * start));
            List<Timing> times = sizes.size() < 2 ? List.of() : timer.time(sizes, SEARCH_ROUNDS);
            for (int i = 1; i < times.size(); i++) {
                Step step = new Step(sizes.get(i - 1), sizes.get(i), times.get(i - 1), times.get(i), false);
                if (misfit(step) >= SUSPECT) {
                    narrowed(step).flatMap(this::confirmed).ifPresent(steps::add);
                }
            }
        }
        return steps;
    }

    /** With both ends, and without sizes that come to nothing or to the same. */
    private List<Long> spread(long from, long to) {
        double ratio = (double) to / (double) from;
        int parts = (int) Math.ceil(SIZES_PER_DOUBLING * Math.log(ratio) / Math.log(2) - 1e-9);
        List<Long> sizes = new ArrayList<>();
        for (int part = 0; part <= parts; part++) {
            long size = part == 0
                    ? from
                    : part == parts ? to : round((double) from * Math.pow(ratio, (double) part / parts));
            if (size <= to && bytes(size) > (sizes.isEmpty() ? 0 : bytes(sizes.getLast()))) {
                sizes.add(size);
            }
        }
        return sizes;
    }

    /** Halves it for as long as a size lies inside. Empty once neither half has a misfit of the same sense. */
    private Optional<Step> narrowed(Step step) {
        long middle = round((double) (step.from + step.to) / 2);
        if (bytes(middle) <= bytes(step.from) || bytes(middle) >= bytes(step.to)) {
            return Optional.of(step);
        }
        List<Timing> times = timer.time(List.of(step.from, middle, step.to), 2 * SEARCH_ROUNDS + 1);
        Step lower = new Step(step.from, middle, times.get(0), times.get(1), false);
        Step upper = new Step(middle, step.to, times.get(1), times.get(2), false);
        double ofLower = rises(lower) == rises(step) ? misfit(lower) : 0;
        double ofUpper = rises(upper) == rises(step) ? misfit(upper) : 0;
        return Math.max(ofLower, ofUpper) < SUSPECT ? Optional.empty() : narrowed(ofLower > ofUpper ? lower : upper);
    }

    private Optional<Step> confirmed(Step suspect) {
        Step fresh = suspect;
        int confirmations = 0;
        for (int rounds : CONFIRMING_ROUNDS) {
            List<Timing> times = timer.time(List.of(suspect.from, suspect.to), rounds);
            fresh = new Step(suspect.from, suspect.to, times.getFirst(), times.getLast(), false);
            if (rises(fresh) != rises(suspect) || misfit(fresh) < CLIFF) {
                return Optional.empty();
            }
            if (misfit(fresh, rises(fresh) ? fresh.low() : fresh.high()) >= BEYOND_NOISE
                    && ++confirmations == CONFIRMATIONS) {
                return Optional.of(new Step(fresh.from, fresh.to, fresh.before, fresh.after, true));
            }
        }
        return Optional.of(fresh);
    }

    private static boolean rises(Step step) {
        return step.after.medianUs > step.before.medianUs;
    }

    private double misfit(Step step) {
        return misfit(step, step.after.medianUs / step.before.medianUs);
    }

    /** 1 or less for a ratio of times that fits, or that has the other sense than the step. */
    private double misfit(Step step, double ratio) {
        return rises(step) ? ratio * (double) bytes(step.from) / (double) bytes(step.to) : 1 / ratio;
    }

    private long bytes(long size) {
        return bytesOf.applyAsLong(size);
    }

    private static long round(double size) {
        long grain = Math.max(1, Long.highestOneBit((long) size) / GRAINS);
        return Math.round(size / (double) grain) * grain;
    }
}
