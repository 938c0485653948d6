package collbench.bench.cli;

import collbench.bench.analysis.Comparison;
import collbench.bench.analysis.RunGroup;
import collbench.bench.report.ComparisonText;
import collbench.core.ExitStatus;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "compare", sortOptions = false, description = "Sets results side by side. It describes, and exits 0.")
final class CompareCommand implements Callable<ExitStatus> {
    @Parameters(paramLabel = "FILE", arity = "2..*", description = "Result files or logs; the first is the reference.")
    private List<Path> files = new ArrayList<>();

    @Mixin
    private InputOptions input = new InputOptions();

    @Override
    public ExitStatus call() {
        List<RunGroup> sides = files.stream()
                .flatMap(file -> RunGroup.merge(file, input.read(file), List.of()).stream())
                .toList();
        input.out().print(ComparisonText.of(new Comparison(sides)));
        return ExitStatus.OK;
    }
}
