package collbench.bench.report;

import collbench.bench.analysis.Curve;
import collbench.bench.analysis.CurveSet;
import collbench.bench.analysis.Gap;
import collbench.bench.analysis.Party;
import collbench.bench.analysis.Ratio;
import collbench.bench.results.ResultFiles;
import collbench.bench.text.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gaps in plain words. */
final class GapText {
    private static final int HOSTS_SHOWN = 4;
    private static final int MOST_SPANS = 5;
    private static final int MOST_LEADERS = 3;
    private static final int MOST_FURTHER_COLLECTIVES = 10;

    private GapText() {}

    /** "node7 is 3× slower from 64 MiB to 8 GiB in all_reduce, against its peers". */
    static String headline(Gap gap) {
        return headline(withHosts(gap.subject()), gap);
    }

    /** For groups whose hosts are not the point, such as two GPU models. */
    static String headlineWithoutHosts(Gap gap) {
        return headline(gap.subject().name(), gap);
    }

    private static String headline(String subject, Gap gap) {
        boolean faster = gap.basis() == Gap.Basis.FASTER_THAN_PEERS;
        return subject + " is " + size(gap.ratio().value()) + (faster ? " faster" : " slower")
                + gap.series().unlessPass(" " + sizes(gap.fromBytes(), gap.toBytes())) + " in "
                + gap.series().collective() + ", against "
                + SharedBufferNotes.name(faster ? gap.slower() : gap.faster());
    }

    /** The headline, and then what backs it. */
    static String sentence(Gap gap) {
        return headline(gap) + " (" + detail(gap) + ")";
    }

    static String detail(Gap gap) {
        Party subject = gap.subject();
        String file = subject.files().size() == 1 && !subject.files().contains(ResultFiles.STANDARD_INPUT)
                ? String.valueOf(subject.files().getFirst().getFileName())
                : "";
        return gap.series().unlessPass(gap.series().detail() + "; ") + "interval " + interval(gap.ratio())
                + (subject.name().contains(file) ? "" : "; " + file);
    }

    /** Both ends in one unit. */
    private static String interval(Ratio ratio) {
        String low = ratio.low() < 2 && ratio.high() >= 2
                ? String.format(Locale.ROOT, "%.2f×", ratio.low())
                : size(ratio.low());
        return low + " to " + size(ratio.high());
    }

    /** The worst gap of each slow node, and of each group in each collective. The worst comes first. */
    static List<Gap> worstOfEach(List<Gap> gaps) {
        Set<List<Object>> seen = new HashSet<>();
        return gaps.stream().filter(gap -> seen.add(line(gap))).toList();
    }

    /** What the gaps that share one line have in common. */
    private static List<Object> line(Gap gap) {
        return gap.basis() == Gap.Basis.BETWEEN_GROUPS
                ? List.of(gap.slower().name(), gap.series().collective())
                : List.of(gap.subject().name(), gap.subject().files(), gap.basis());
    }

    /** For a gap of {@link #worstOfEach}, the other collectives of its line, or a node would seem sound in them. */
    static Function<Gap, String> alsoIn(List<Gap> gaps) {
        Map<List<Object>, Set<String>> collectives = gaps.stream()
                .collect(Collectors.groupingBy(
                        GapText::line,
                        Collectors.mapping(gap -> gap.series().collective(), Collectors.toCollection(TreeSet::new))));
        return gap -> {
            List<String> others = collectives.getOrDefault(line(gap), Set.of()).stream()
                    .filter(collective -> !collective.equals(gap.series().collective()))
                    .toList();
            return others.isEmpty() ? "" : "; also in " + Words.some(others);
        };
    }

    /** Every slow node and group. Of a group's further collectives, only the worst few. */
    static List<String> summary(List<Gap> gaps) {
        Function<Gap, String> alsoIn = alsoIn(gaps);
        List<Gap> worst = worstOfEach(gaps);
        Set<String> groups = new HashSet<>();
        List<String> lines = new ArrayList<>();
        int betweenGroups = 0;
        for (Gap gap : worst) {
            if (gap.basis() != Gap.Basis.BETWEEN_GROUPS
                    || groups.add(gap.slower().name())
                    || betweenGroups++ < MOST_FURTHER_COLLECTIVES) {
                lines.add(sentence(gap) + alsoIn.apply(gap));
            }
        }
        return withRest(lines, worst.size());
    }

    static List<String> some(List<Gap> gaps, int most) {
        return withRest(gaps.stream().limit(most).map(GapText::sentence).toList(), gaps.size());
    }

    private static List<String> withRest(List<String> lines, int gaps) {
        return lines.size() == gaps
                ? lines
                : Stream.concat(
                                lines.stream(),
                                Stream.of(Words.count(gaps - lines.size(), "further gap")
                                        + "; compare --format json lists all"))
                        .toList();
    }

    /** Who is faster than all the others, over which sizes. A node that stands apart from its peers is no contender. */
    static String lead(CurveSet all, List<Gap> gaps) {
        Set<Party> outliers = gaps.stream()
                .filter(gap -> gap.basis() != Gap.Basis.BETWEEN_GROUPS)
                .map(Gap::subject)
                .collect(Collectors.toSet());
        List<Curve> contenders = all.curves().stream()
                .filter(curve -> !outliers.contains(curve.party()))
                .toList();
        CurveSet set = contenders.size() > 1 ? new CurveSet(contenders) : all;
        List<Gap> own = gaps.stream().filter(set::has).toList();
        List<Long> sizes = set.sizes().stream()
                .filter(bytes -> set.curves().stream().allMatch(curve -> curve.timeUsAt(bytes) > 0))
                .toList();
        List<String> leaders =
                sizes.stream().map(bytes -> leader(set, own, bytes)).toList();
        List<String> spans = new ArrayList<>();
        for (int from = 0, to = 1; to <= sizes.size(); to++) {
            if (to == sizes.size() || !leaders.get(to).equals(leaders.get(from))) {
                spans.add(leaders.get(from) + " " + sizes(sizes.get(from), sizes.get(to - 1)));
                from = to;
            }
        }
        if (spans.size() > MOST_SPANS) {
            spans = leaders.stream()
                    .distinct()
                    .map(leader ->
                            leader + " at " + Collections.frequency(leaders, leader) + " of " + sizes.size() + " sizes")
                    .toList();
        }
        return sizes.isEmpty() ? "no size is common to all" : String.join("; ", spans);
    }

    /** "48%" or "3.1×". */
    static String size(double ratio) {
        if (ratio >= 2) {
            return Words.plain(ratio < 10 ? Math.round(10 * ratio) / 10.0 : Math.rint(ratio)) + "×";
        }
        double percent = 100 * (ratio - 1);
        return (percent < 1 ? String.format(Locale.ROOT, "%.1f", percent) : "" + Math.round(percent)) + "%";
    }

    static String withHosts(Party party) {
        boolean named = party.hosts().stream().limit(HOSTS_SHOWN).allMatch(party.name()::contains);
        return party.name() + (named ? "" : " (" + Words.some(party.hosts(), HOSTS_SHOWN, ", ") + ")");
    }

    /** The fastest may tie with each other, as {@code auto} does with the algorithm that it picks. */
    private static String leader(CurveSet set, List<Gap> gaps, long bytes) {
        List<Curve> ranked = set.curves().stream()
                .sorted(Comparator.comparingDouble(curve -> curve.timeUsAt(bytes)))
                .toList();
        Set<List<String>> wins = gaps.stream()
                .filter(gap -> gap.covers(bytes))
                .map(gap -> List.of(gap.faster().name(), gap.slower().name()))
                .collect(Collectors.toSet());
        for (int count = 1; count <= MOST_LEADERS && count < Math.max(2, ranked.size()); count++) {
            List<Curve> rest = ranked.subList(count, ranked.size());
            if (ranked.subList(0, count).stream()
                    .allMatch(one ->
                            rest.stream().allMatch(other -> wins.contains(List.of(one.name(), other.name()))))) {
                return set.curves().stream()
                        .filter(Predicate.not(rest::contains))
                        .map(curve -> SharedBufferNotes.name(curve, bytes))
                        .collect(Collectors.joining(" and ", "", count == 1 ? " leads" : " lead"));
            }
        }
        return "no clear lead";
    }

    private static String sizes(long fromBytes, long toBytes) {
        return (fromBytes == toBytes ? "at " : "from ") + Words.sizes(fromBytes, toBytes);
    }
}
