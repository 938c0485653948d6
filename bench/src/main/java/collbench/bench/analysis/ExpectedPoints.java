package collbench.bench.analysis;

import collbench.bench.text.Words;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The points that a night must have, so that a sweep that shrinks does not pass. */
final class ExpectedPoints {
    /** A point that so many nights in a row have measured is missed from then on, until a run without it is accepted. */
    private static final int NIGHTS_TO_BE_EXPECTED = 3;

    private final Set<PointKey> expected = new LinkedHashSet<>();
    private final Deque<List<PointKey>> lastLayouts = new ArrayDeque<>();

    void learn(List<PointKey> layout) {
        lastLayouts.add(layout);
        if (lastLayouts.size() == NIGHTS_TO_BE_EXPECTED) {
            List<PointKey> common = new ArrayList<>(layout);
            for (List<PointKey> earlier : lastLayouts) {
                if (!earlier.equals(layout)) {
                    common.retainAll(new HashSet<>(earlier));
                }
            }
            expected.addAll(common);
            lastLayouts.remove();
        }
    }

    void accept(List<PointKey> layout) {
        lastLayouts.clear();
        expected.clear();
        expected.addAll(layout);
    }

    /** A failure for each series that lacks some. */
    List<String> missing(RunSummary night) {
        Set<PointKey> present = new HashSet<>(night.timedKeys());
        if (present.containsAll(expected)) {
            return List.of();
        }
        Map<Series, TreeSet<Long>> missing = new LinkedHashMap<>();
        expected.stream()
                .filter(key -> !present.contains(key))
                .forEach(key -> missing.computeIfAbsent(key.series(), _ -> new TreeSet<>())
                        .add(key.bytes()));
        List<String> failures = new ArrayList<>();
        missing.forEach((series, sizes) -> failures.add("missing: " + series.collective() + " "
                + Words.sizes(sizes.first(), sizes.last()) + " (" + series.detail() + "), "
                + Words.count(sizes.size(), "point") + " that earlier runs have"));
        return failures;
    }
}
