package collbench.bench.report;

import collbench.bench.analysis.Curve;
import collbench.bench.analysis.CurveSet;
import collbench.bench.analysis.Gap;
import collbench.bench.analysis.Party;
import collbench.bench.text.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** Gaps in plain words. */
final class GapText {
    private static final int HOSTS_SHOWN = 4;
    private static final int MOST_SPANS = 5;
    private static final int MOST_BETWEEN_GROUPS = 12;

    private GapText() {}

    /** "node7 is 3× slower from 64 MiB to 8 GiB in all_reduce, against its peers". */
    static String headline(Gap gap) {
        return headline(withHosts(subject(gap)), gap);
    }

    /** For groups whose hosts are not the point, such as two GPU models. */
    static String headlineWithoutHosts(Gap gap) {
        return headline(subject(gap).name(), gap);
    }

    private static String headline(String subject, Gap gap) {
        boolean faster = gap.basis() == Gap.Basis.FASTER_THAN_PEERS;
        return subject + " is " + size(gap.ratio().value()) + (faster ? " faster " : " slower ")
                + sizes(gap.fromBytes(), gap.toBytes()) + " in " + gap.series().collective() + ", against "
                + SharedBuffers.name(faster ? gap.slower() : gap.faster());
    }

    /** The headline, and then what backs it. */
    static String sentence(Gap gap) {
        return headline(gap) + " (" + detail(gap) + ")";
    }

    static String detail(Gap gap) {
        Party subject = subject(gap);
        String file = subject.files().size() == 1
                ? String.valueOf(subject.files().getFirst().getFileName())
                : "";
        return gap.series().detail() + "; interval " + size(gap.ratio().low()) + " to "
                + size(gap.ratio().high()) + (subject.name().contains(file) ? "" : "; " + file);
    }

    /** The worst gap of each slow node, and of each pair of groups in each collective. The worst comes first. */
    static List<Gap> worstOfEach(List<Gap> gaps) {
        Set<List<Object>> seen = new HashSet<>();
        return gaps.stream()
                .filter(gap -> seen.add(
                        gap.basis() == Gap.Basis.BETWEEN_GROUPS
                                ? List.of(
                                        gap.faster().name(),
                                        gap.slower().name(),
                                        gap.series().collective())
                                : List.of(subject(gap).name(), subject(gap).files(), gap.basis())))
                .toList();
    }

    /** Every slow node, and the worst gaps between groups. */
    static List<String> summary(List<Gap> gaps) {
        List<Gap> worst = worstOfEach(gaps);
        Set<Gap> leftOut = worst.stream()
                .filter(gap -> gap.basis() == Gap.Basis.BETWEEN_GROUPS)
                .skip(MOST_BETWEEN_GROUPS)
                .collect(Collectors.toSet());
        // Those go to the end, where they are only counted.
        return some(
                worst.stream().sorted(Comparator.comparing(leftOut::contains)).toList(), worst.size() - leftOut.size());
    }

    static List<String> some(List<Gap> gaps, int most) {
        List<String> sentences =
                new ArrayList<>(gaps.stream().limit(most).map(GapText::sentence).toList());
        if (gaps.size() > most) {
            sentences.add(Words.count(gaps.size() - most, "further gap") + "; compare --format json lists all");
        }
        return sentences;
    }

    /** Who is faster than all the others, over which sizes. */
    static String lead(CurveSet set, List<Gap> gaps) {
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
            return Words.plain(ratio < 10 ? Math.round(10 * ratio) / 10.0 : Math.round(ratio)) + "×";
        }
        double percent = 100 * (ratio - 1);
        return (percent < 1 ? String.format(Locale.ROOT, "%.1f", percent) : "" + Math.round(percent)) + "%";
    }

    static String withHosts(Party party) {
        boolean named = party.hosts().stream().limit(HOSTS_SHOWN).allMatch(party.name()::contains);
        return party.name() + (named ? "" : " (" + Words.some(party.hosts(), HOSTS_SHOWN, ", ") + ")");
    }

    static Party subject(Gap gap) {
        return gap.basis() == Gap.Basis.FASTER_THAN_PEERS ? gap.faster() : gap.slower();
    }

    private static String leader(CurveSet set, List<Gap> gaps, long bytes) {
        Curve fastest = Collections.min(set.curves(), Comparator.comparingDouble(curve -> curve.timeUsAt(bytes)));
        long beaten = gaps.stream()
                .filter(gap -> gap.covers(bytes) && gap.faster().name().equals(fastest.name()))
                .map(gap -> gap.slower().name())
                .distinct()
                .count();
        return beaten == set.curves().size() - 1 ? SharedBuffers.name(fastest, bytes) + " leads" : "no clear lead";
    }

    private static String sizes(long fromBytes, long toBytes) {
        return (fromBytes == toBytes ? "at " : "from ") + Words.sizes(fromBytes, toBytes);
    }
}
