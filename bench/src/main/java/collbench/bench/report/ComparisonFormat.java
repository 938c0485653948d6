package collbench.bench.report;

import collbench.bench.analysis.Comparison;
import collbench.core.Named;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The forms in which {@code compare} and {@code ab} print. */
public enum ComparisonFormat implements Named {
    TEXT,
    MD,
    CSV,
    JSON;

    @Override
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** With {@code warnings} of what is missing from the comparison, except in CSV, which has no place for them. */
    public String of(Comparison comparison, List<String> warnings) throws IOException {
        return switch (this) {
            case TEXT -> written(comparison, warnings, new PlainText());
            case MD -> written(comparison, warnings, new Markdown());
            case CSV -> ComparisonData.csv(comparison);
            case JSON -> ComparisonData.json(comparison, warnings);
        };
    }

    /** What the reader of the CSV must still be told. */
    public List<String> untold(Comparison comparison) {
        Conclusion conclusion = Conclusion.of(comparison);
        return this == CSV
                ? Stream.concat(conclusion.failures().stream(), conclusion.unfairness().stream())
                        .toList()
                : List.of();
    }

    private static String written(Comparison comparison, List<String> warnings, Document document) {
        ComparisonText.write(comparison, warnings, document);
        return document.toString();
    }
}
