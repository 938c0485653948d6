package collbench.bench.report;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** A document for a ticket or a wiki. */
final class Markdown implements Document {
    private final List<String> blocks = new ArrayList<>();

    void title(String words) {
        blocks.add("# " + escaped(words));
    }

    @Override
    public void heading(String words) {
        blocks.add("## " + escaped(words));
    }

    @Override
    public void paragraph(String words) {
        blocks.add(atLineStart(words));
    }

    @Override
    public void items(List<String> lines) {
        if (!lines.isEmpty()) {
            blocks.add(lines.stream().map(line -> "- " + atLineStart(line)).collect(Collectors.joining("\n")));
        }
    }

    /** Markdown has one row of headings, so each column carries its group's name. */
    @Override
    public void table(Block.Table table) {
        List<String> headings = new ArrayList<>(table.headings());
        int column = 0;
        for (Block.Group group : table.groups()) {
            for (int end = column + group.columns(); column < end; column++) {
                headings.set(column, (group.name().isEmpty() ? "" : group.name() + ": ") + headings.get(column));
            }
        }
        StringJoiner rows = new StringJoiner("\n");
        rows.add(row(headings)).add("|" + (table.numeric() ? "--:|" : "---|").repeat(headings.size()));
        table.rows().forEach(cells -> rows.add(row(cells)));
        blocks.add(rows.toString());
    }

    @Override
    public String toString() {
        return String.join("\n\n", blocks) + "\n";
    }

    private static String row(List<String> cells) {
        return cells.stream().map(Markdown::escaped).collect(Collectors.joining(" | ", "| ", " |"));
    }

    /** There, more would start a heading or a list. */
    private static String atLineStart(String words) {
        return escaped(words.strip()).replaceFirst("^(\\d+(?=[.)] ))?(?=[#+=-]|(?<=\\d)[.)] )", "$1\\\\");
    }

    /** Users' text stays text. An underscore within a word is no markup, and names are full of them. */
    private static String escaped(String words) {
        return Templates.printable(words)
                .replaceAll("[\\n\\t]", " ")
                .replaceAll("[\\\\`*\\[\\]<>|&~$]|(?<!\\p{Alnum})_|_(?!\\p{Alnum})", "\\\\$0");
    }
}
