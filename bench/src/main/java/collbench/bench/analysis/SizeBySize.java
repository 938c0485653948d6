package collbench.bench.analysis;

import java.util.ArrayList;
import java.util.List;

/** Evidence about a single launch: a ratio and a margin at each size, which averaging sizes does not narrow. */
record SizeBySize(List<Long> sizes, List<Ratio> ratios) implements RatioEvidence {
    /** One stall can spoil one size of a launch. So a size counts alone only this far past its margin. */
    private static final double HICCUP = Math.log(3);

    /** A gap of just the margin is found half of the time. */
    private static final double NINE_IN_TEN = 1.4;

    @Override
    public Ratio over(SizeRange range) {
        double log = 0;
        double margin = 0;
        for (Ratio ratio : ratios.subList(range.from(), range.to())) {
            log += ratio.log();
            margin += ratio.margin();
        }
        return new Ratio(log / range.length(), margin / range.length());
    }

    @Override
    public List<SizeRange> candidates() {
        List<SizeRange> candidates = new ArrayList<>();
        for (int size = 0; size < ratios.size(); size++) {
            Ratio ratio = ratios.get(size);
            if (ratio.certain() > (ratios.size() == 1 ? 0 : HICCUP)) {
                candidates.add(new SizeRange(size, size + 1));
            }
            Ratio before = size == 0 ? null : ratios.get(size - 1);
            if (before != null && before.certain() > 0 && ratio.certain() > 0 && before.log() * ratio.log() > 0) {
                candidates.add(new SizeRange(size - 1, size + 1));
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
