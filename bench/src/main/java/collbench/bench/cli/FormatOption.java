package collbench.bench.cli;

import collbench.bench.analysis.Comparison;
import collbench.bench.report.ComparisonFormat;
import collbench.core.Named;
import java.io.IOException;
import java.util.List;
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
        input.out().print(format().of(comparison, warnings));
    }
}
