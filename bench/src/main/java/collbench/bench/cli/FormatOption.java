package collbench.bench.cli;

import collbench.bench.analysis.Comparison;
import collbench.bench.report.ComparisonFormat;
import collbench.core.Named;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** How a comparison is printed. */
final class FormatOption {
    @Option(names = "--format", paramLabel = "text|md|csv|json", description = "How to print the comparison (text).")
    private String name = ComparisonFormat.TEXT.label();

    ComparisonFormat format() {
        return Named.find("format", name, List.of(ComparisonFormat.values()));
    }

    void print(Comparison comparison, List<String> warnings, InputOptions input) throws IOException {
        format().untold(comparison).forEach(input::warn);
        // A host that pdsh could not reach, or a row that was lost, belongs with the answer.
        Stream<String> unread = comparison.sides().stream()
                .flatMap(side -> side.launches().stream())
                .flatMap(launch -> InputOptions.readingWarnings(launch.file(), launch.runs()).stream())
                .distinct();
        input.out()
                .print(format().of(
                                comparison,
                                Stream.concat(warnings.stream(), unread).toList()));
    }
}
