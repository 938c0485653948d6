package collbench.bench.analysis;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Evidence about a single launch: a ratio and a margin at each size, which averaging sizes does not narrow. */
record SizeBySize(List<Long> sizes, List<Ratio> ratios) implements RatioEvidence {
    /** One stall can spoil one size of a launch. So a size counts alone only this far past its margin. */
    private static final double HICCUP = Math.log(3);

    /** A gap of just the margin is found half of the time. */
    private static final double NINE_IN_TEN = 1.4;

    /** Fewer sizes than this cannot tell scatter from the shape of a curve. */
    private static final int SIZES_THAT_SHOW_SCATTER = 16;

    /** Two adjacent sizes of a thousand seldom both lie this many deviations out. */
    private static final double DEVIATIONS = 3;

    private static final double MEDIAN_STEP_IN_DEVIATIONS = 0.954;

    /** Where the ratio jumps about from size to size, the launches were noisier than was assumed, and margins widen. */
    SizeBySize allowingForScatter() {
        if (ratios.size() < SIZES_THAT_SHOW_SCATTER) {
            return this;
        }
        double[] steps = IntStream.range(1, ratios.size())
                .mapToDouble(size ->
                        Math.abs(ratios.get(size).log() - ratios.get(size - 1).log()))
                .toArray();
        double least = DEVIATIONS * Robust.median(steps) / MEDIAN_STEP_IN_DEVIATIONS;
        return new SizeBySize(
                sizes,
                ratios.stream()
                        .map(ratio -> new Ratio(ratio.log(), Math.max(least, ratio.margin())))
                        .toList());
    }

    @Override
    public Ratio over(IndexRange range) {
        double log = 0;
        double margin = 0;
        for (Ratio ratio : ratios.subList(range.from(), range.to())) {
            log += ratio.log();
            margin += ratio.margin();
        }
        return new Ratio(log / range.length(), margin / range.length());
    }

    @Override
    public List<IndexRange> candidates() {
        List<IndexRange> candidates = new ArrayList<>();
        for (int size = 0; size < ratios.size(); size++) {
            Ratio ratio = ratios.get(size);
            if (ratio.certain() > (ratios.size() == 1 ? 0 : HICCUP)) {
                candidates.add(new IndexRange(size, size + 1));
            }
            Ratio before = size == 0 ? null : ratios.get(size - 1);
            if (before != null && before.certain() > 0 && ratio.certain() > 0 && before.log() * ratio.log() > 0) {
                candidates.add(new IndexRange(size - 1, size + 1));
            }
        }
        return candidates;
    }

    @Override
    public double visible() {
        return NINE_IN_TEN
                * Robust.median(ratios.stream().mapToDouble(Ratio::margin).toArray());
    }
}
