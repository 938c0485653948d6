package collbench.bench.report;

import collbench.bench.analysis.Comparison;
import collbench.bench.analysis.CurveSet;
import collbench.bench.text.Words;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A comparison in plain text. */
public final class ComparisonText {
    private ComparisonText() {}

    public static String of(Comparison comparison) {
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < comparison.sides().size(); i++) {
            String file = comparison.sides().get(i).file().toString();
            String name = comparison.names().get(i);
            lines.add(
                    (i == 0 ? "Reference: " : "Against:   ") + (file.endsWith(name) ? file : name + " (" + file + ")"));
        }
        comparison.failures().forEach(failure -> lines.add("Warning: " + failure));
        lines.add("");
        if (comparison.differences().isEmpty()) {
            lines.add("The set-ups do not differ, as far as the files say.");
        } else {
            lines.addAll(aligned(Tables.facts("The set-ups differ in", comparison.differences(), comparison)));
        }
        List<CurveSet> shared = comparison.sets().stream()
                .filter(set -> set.curves().size() > 1)
                .toList();
        shared.forEach(set -> describe(comparison, set, lines));
        if (shared.isEmpty()) {
            lines.addAll(List.of("", "These results have no collective in common."));
        }
        comparison.sets().stream()
                .filter(set -> set.curves().size() == 1)
                .collect(Collectors.groupingBy(
                        set -> set.reference().name(),
                        LinkedHashMap::new,
                        Collectors.mapping(CurveSet::title, Collectors.toList())))
                .forEach((name, titles) -> lines.addAll(List.of("", "Only in " + name + ": " + Words.some(titles))));
        return Templates.printable(String.join("\n", lines)) + "\n";
    }

    private static void describe(Comparison comparison, CurveSet set, List<String> lines) {
        lines.addAll(List.of("", "== " + set.title()));
        comparison.unfairness(set).forEach(warning -> lines.add("Warning: not like for like: " + warning));
        set.ends().forEach(sentence -> lines.add(sentence + "."));
        lines.add("Lead: " + set.lead());
        lines.addAll(set.outliers());
        lines.add("");
        lines.addAll(aligned(Tables.summary(set)));
        lines.add("");
        lines.addAll(aligned(Tables.bySize(set)));
    }

    private static List<String> aligned(Block.Table table) {
        List<List<String>> rows = new ArrayList<>(table.rows());
        rows.addFirst(table.headings());
        if (!table.groups().isEmpty()) {
            List<String> groups = new ArrayList<>();
            for (Block.Group group : table.groups()) {
                groups.add(group.name());
                groups.addAll(Collections.nCopies(group.columns() - 1, ""));
            }
            rows.addFirst(groups);
        }
        int[] widths = new int[table.headings().size()];
        Arrays.setAll(
                widths,
                column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElse(0));
        return rows.stream()
                .map(row -> IntStream.range(0, widths.length)
                        .mapToObj(column -> {
                            String padding =
                                    " ".repeat(widths[column] - row.get(column).length());
                            return table.numeric() ? padding + row.get(column) : row.get(column) + padding;
                        })
                        .collect(Collectors.joining("  "))
                        .stripTrailing())
                .toList();
    }
}
