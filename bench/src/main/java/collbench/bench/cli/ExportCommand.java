package collbench.bench.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import collbench.bench.results.ResultCsv;
import collbench.bench.results.ResultJson;
import collbench.bench.results.Runs;
import collbench.core.ExitStatus;
import collbench.core.result.RunResult;
import collbench.core.result.Status;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "export",
        sortOptions = false,
        description = "Prints results, or logs of nccl-tests, rccl-tests and OSU, as CSV or JSON.")
final class ExportCommand implements Callable<ExitStatus> {
    @Parameters(paramLabel = "FILE", arity = "1..*", description = "Result files or logs.")
    private List<Path> files = new ArrayList<>();

    @Option(
            names = "--format",
            paramLabel = "csv|json",
            description = "csv (default), or json: an array if there are several runs.")
    private String format = "csv";

    @Mixin
    private InputOptions input = new InputOptions();

    @Override
    public ExitStatus call() throws IOException {
        Flags.refuseIf(!format.matches("csv|json"), "unknown format '" + format + "'; choose from csv, json");
        List<RunResult> runs = new ArrayList<>();
        for (Path file : files) {
            for (RunResult run : input.read(file)) {
                runs.add(run);
                warnAbout(run, file + ": run " + runs.size());
            }
        }
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        if (format.equals("csv")) {
            ResultCsv.write(runs, text);
        } else {
            ResultJson.write(runs, text);
        }
        input.out().print(text.toString(UTF_8));
        return ExitStatus.OK;
    }

    private void warnAbout(RunResult run, String name) {
        String cause = run.error() == null ? "" : " (" + run.error() + ")";
        if (run.points().isEmpty() && run.survey() == null) {
            input.warn(name + " has no points" + cause);
        } else if (run.status() != Status.OK) {
            input.warn(name + " has status " + run.status().label() + cause);
        }
        if (Runs.lacksCollective(run)) {
            input.warn(name + ": " + Runs.askForCollective(run));
        }
    }
}
