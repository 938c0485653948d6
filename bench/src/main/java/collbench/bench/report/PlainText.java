package collbench.bench.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A document for a terminal or a mail. No line is wider than {@value #WIDTH} columns. */
final class PlainText implements Document {
    static final int WIDTH = 120;
    private static final String GUTTER = "  ";

    private final List<String> lines = new ArrayList<>();

    @Override
    public void heading(String words) {
        paragraph("== " + words);
    }

    @Override
    public void paragraph(String words) {
        startBlock();
        wrap(words, "", "");
    }

    @Override
    public void items(List<String> items) {
        if (!items.isEmpty()) {
            startBlock();
            items.forEach(item -> wrap(item, "- ", "  "));
        }
    }

    @Override
    public void table(Block.Table table) {
        List<List<String>> rows = new ArrayList<>(table.rows());
        rows.addFirst(table.headings());
        int[] widths = new int[table.headings().size()];
        Arrays.setAll(
                widths,
                column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElse(0));
        if (span(widths, 0, widths.length) > WIDTH) {
            if (!table.headings().getFirst().isEmpty()) {
                paragraph(table.headings().getFirst());
            }
            items(table.rows().stream().map(row -> asSentence(table, row)).toList());
            return;
        }
        startBlock();
        if (!table.groups().isEmpty()) {
            lines.add(groupLine(table.groups(), widths));
        }
        for (List<String> row : rows) {
            lines.add(IntStream.range(0, widths.length)
                    .mapToObj(column -> padded(oneLine(row.get(column)), widths[column], table.numeric()))
                    .collect(Collectors.joining(GUTTER))
                    .stripTrailing());
        }
    }

    @Override
    public String toString() {
        return String.join("\n", lines) + "\n";
    }

    private static String asSentence(Block.Table table, List<String> row) {
        Map<String, List<String>> holders = new LinkedHashMap<>();
        for (int column = 1; column < row.size(); column++) {
            holders.computeIfAbsent(row.get(column), _ -> new ArrayList<>())
                    .add(table.headings().get(column));
        }
        return holders.entrySet().stream()
                .map(value -> value.getKey() + " (" + String.join("; ", value.getValue()) + ")")
                .collect(Collectors.joining("; ", row.getFirst() + ": ", ""));
    }

    private static String groupLine(List<Block.Group> groups, int[] widths) {
        StringJoiner line = new StringJoiner(GUTTER);
        int column = 0;
        for (Block.Group group : groups) {
            int width = span(widths, column, column + group.columns());
            String name = oneLine(group.name());
            line.add(padded(name.length() > width ? name.substring(0, width - 1) + "…" : name, width, true));
            column += group.columns();
        }
        return line.toString().stripTrailing();
    }

    private static int span(int[] widths, int from, int to) {
        return Arrays.stream(widths, from, to).sum() + (to - from - 1) * GUTTER.length();
    }

    private static String padded(String cell, int width, boolean right) {
        String padding = " ".repeat(Math.max(0, width - cell.length()));
        return right ? padding + cell : cell + padding;
    }

    private static String oneLine(String words) {
        return Templates.printable(words).replaceAll("[\\n\\t]", " ");
    }

    private void startBlock() {
        if (!lines.isEmpty() && !lines.getLast().startsWith("== ")) {
            lines.add("");
        }
    }

    private void wrap(String words, String firstIndent, String indent) {
        int room = WIDTH - indent.length();
        // Never between a figure and its unit. A word that is longer than a line is cut.
        Matcher line = Pattern.compile("(\\S.{0," + (room - 1) + "}(?= (?!(?:[KMGT]i)?B\\b)|$)|\\S{1," + room + "})")
                .matcher(oneLine(words));
        for (String start = firstIndent; line.find(); start = indent) {
            lines.add(start + line.group().stripTrailing());
        }
    }
}
