package collbench.bench.analysis;

import collbench.bench.text.Words;
import collbench.core.result.LibraryChoice;
import collbench.core.result.Point;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** What the library chose at each point of some launches, and where that differs from what it chose in others. */
public record LibraryChoices(Map<PointKey, LibraryChoice> byPoint) {
    private static final String NAME = "library's choice";
    private static final int MOST_DIFFERENCES = 12;

    /** Without the points on which the launches disagree. */
    static LibraryChoices of(List<RunGroup> launches) {
        Map<PointKey, LibraryChoice> byPoint = new LinkedHashMap<>();
        Set<PointKey> disputed = new HashSet<>();
        launches.forEach(launch -> launch.curves().forEach((series, curve) -> {
            for (Point point : curve) {
                LibraryChoice choice = point.libraryChoice();
                if (choice != null) {
                    PointKey key = new PointKey(series, point.bytes());
                    if (!choice.equals(byPoint.computeIfAbsent(key, _ -> choice))) {
                        disputed.add(key);
                    }
                }
            }
        }));
        byPoint.keySet().removeAll(disputed);
        return new LibraryChoices(byPoint);
    }

    /** For a comparison's list of what differs. */
    static Map<String, List<String>> differences(List<Side> sides) {
        return among(sides.stream().map(side -> of(side.launches())).toList());
    }

    /** Each as "library's choice in all_reduce (…) at 1 MiB: TREE LL, 4 channels -> RING LL, 8 channels". */
    List<String> changesSince(LibraryChoices earlier) {
        return among(List.of(earlier, this)).entrySet().stream()
                .map(change -> change.getKey() + ": "
                        + String.join(
                                " -> ", change.getValue().stream().distinct().toList()))
                .toList();
    }

    /** A curve's sizes, cut where the algorithm or the protocol changes. Those without a choice are left out. */
    public static List<List<Point>> stretches(List<Point> curve) {
        return cut(curve, point -> Optional.ofNullable(point.libraryChoice()).map(LibraryChoice::scheme));
    }

    /** Of choices with one algorithm and protocol: "RING LL, 2 to 16 channels". */
    public static String words(Stream<LibraryChoice> stretch) {
        List<LibraryChoice> choices = stretch.toList();
        if (choices.isEmpty()) {
            return Setup.NOT_STATED;
        }
        IntSummaryStatistics channels = choices.stream()
                .map(LibraryChoice::channels)
                .filter(Objects::nonNull)
                .mapToInt(Integer::intValue)
                .summaryStatistics();
        return channels.getMin() >= channels.getMax()
                ? choices.getFirst().toString()
                : choices.getFirst().scheme() + ", " + channels.getMin() + " to " + channels.getMax() + " channels";
    }

    /** A value for each side, under the name of each stretch of sizes in which those that tell do not agree. */
    private static Map<String, List<String>> among(List<LibraryChoices> sides) {
        List<PointKey> keys = sides.stream()
                .flatMap(side -> side.byPoint.keySet().stream())
                .distinct()
                .toList();
        List<List<PointKey>> stretches = cut(
                keys,
                key -> differsAt(key, sides) && !repeatsOutOfPlace(key, sides)
                        ? Optional.of(List.of(
                                key.series(),
                                at(key, sides).stream()
                                        .map(choice -> choice.map(LibraryChoice::scheme))
                                        .toList()))
                        : Optional.empty());
        Map<String, List<String>> differences = new LinkedHashMap<>();
        for (List<PointKey> stretch : stretches.subList(0, Math.min(stretches.size(), MOST_DIFFERENCES))) {
            differences.put(
                    NAME + " in " + stretch.getFirst().series() + " at "
                            + Words.span(stretch.stream()
                                    .map(PointKey::bytes)
                                    .sorted()
                                    .toList()),
                    sides.stream()
                            .map(side -> words(
                                    stretch.stream().map(side.byPoint::get).filter(Objects::nonNull)))
                            .toList());
        }
        if (stretches.size() > MOST_DIFFERENCES) {
            differences.put(
                    NAME + " in " + Words.count(stretches.size() - MOST_DIFFERENCES, "more range") + " of sizes",
                    Collections.nCopies(sides.size(), "differs"));
        }
        return differences;
    }

    private static List<Optional<LibraryChoice>> at(PointKey key, List<LibraryChoices> sides) {
        return sides.stream()
                .map(side -> Optional.ofNullable(side.byPoint.get(key)))
                .toList();
    }

    private static boolean differsAt(PointKey key, List<LibraryChoices> sides) {
        List<LibraryChoice> told =
                at(key, sides).stream().flatMap(Optional::stream).toList();
        return told.stream().map(LibraryChoice::scheme).distinct().count() > 1
                || told.stream()
                                .map(LibraryChoice::channels)
                                .filter(Objects::nonNull)
                                .distinct()
                                .count()
                        > 1;
    }

    private static boolean repeatsOutOfPlace(PointKey key, List<LibraryChoices> sides) {
        return key.series().inPlace()
                && at(key, sides).equals(at(new PointKey(key.series().withPlacement(false), key.bytes()), sides));
    }

    /** Into runs of neighbours of one kind, without those that have none. */
    private static <T> List<List<T>> cut(List<T> items, Function<T, Optional<?>> kindOf) {
        List<List<T>> runs = new ArrayList<>();
        Optional<?> last = Optional.empty();
        for (T item : items) {
            Optional<?> kind = kindOf.apply(item);
            if (kind.isPresent()) {
                if (!kind.equals(last)) {
                    runs.add(new ArrayList<>());
                }
                runs.getLast().add(item);
            }
            last = kind;
        }
        return runs;
    }
}
