package collbench.bench.engine.measure;

import java.util.ArrayList;
import java.util.List;

/** {@code -b}, {@code -e}, {@code -i} and {@code -f}; or, if any are {@code listed}, the sizes of {@code --sizes}. */
public record SizeRange(long minBytes, long maxBytes, long stepBytes, int stepFactor, List<Long> listed) {
    public static final int MOST_SIZES = 1_000_000;

    public SizeRange(long minBytes, long maxBytes, long stepBytes, int stepFactor) {
        this(minBytes, maxBytes, stepBytes, stepFactor, List.of());
    }

    public List<Long> sizes() {
        if (!listed.isEmpty()) {
            return listed;
        }
        List<Long> sizes = new ArrayList<>();
        for (long size = minBytes; size <= maxBytes; size = next(size)) {
            sizes.add(size);
        }
        return sizes;
    }

    private long next(long size) {
        if (stepFactor == 1) {
            return size + Math.max(1, stepBytes);
        }
        return size > maxBytes / stepFactor ? Long.MAX_VALUE : Math.max(1, size * stepFactor);
    }
}
