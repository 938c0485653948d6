package collbench.bench.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import collbench.bench.results.CheckCsv;
import collbench.bench.results.ResultCsv;
import collbench.bench.results.ResultFiles;
import collbench.bench.results.ResultJson;
import collbench.bench.results.Runs;
import collbench.bench.results.TuneCsv;
import collbench.core.ExitStatus;
import collbench.core.result.RunResult;
import collbench.core.result.Status;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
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
        description = "Prints results, or the logs of other benchmarks, as CSV or JSON.")
final class ExportCommand implements Callable<ExitStatus> {
    @Parameters(
            paramLabel = "FILE",
            arity = "1..*",
            description = "Result files, logs or folders of them; - for standard input.")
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
        List<ResultCsv.Source> sources = new ArrayList<>();
        for (Path file : files) {
            if (Files.isDirectory(file) && !file.equals(ResultFiles.STANDARD_INPUT)) {
                InputFolder.read(file, input, (entry, read) -> sources.addAll(sources(entry, read)), input::warn);
            } else {
                sources.addAll(sources(file, input.read(file)));
            }
        }
        List<RunResult> runs = sources.stream().map(ResultCsv.Source::run).toList();
        boolean json = format.equals("json");
        boolean checks = runs.stream().allMatch(run -> run.certificate() != null);
        boolean tunings = runs.stream().allMatch(run -> run.tuning() != null);
        boolean pairs = ResultCsv.writesPairs(sources);
        for (int i = 0; i < sources.size(); i++) {
            RunResult run = runs.get(i);
            String name = sources.get(i).file() + ": run " + (i + 1);
            if (!json
                    && ((run.survey() != null && !pairs)
                            || (run.certificate() != null && !checks)
                            || (run.tuning() != null && !tunings))) {
                input.warn(
                        name + " is of " + (run.survey() != null ? "locate" : run.tuning() != null ? "tune" : "certify")
                                + ", whose rows have other columns; export it alone");
            } else {
                warnAbout(run, name);
            }
        }
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        if (json) {
            ResultJson.write(runs, text);
        } else if (checks) {
            CheckCsv.write(runs, text);
        } else if (tunings) {
            TuneCsv.write(runs, text);
        } else {
            ResultCsv.writeSources(sources, text);
        }
        input.out().print(text.toString(UTF_8));
        return ExitStatus.OK;
    }

    private static List<ResultCsv.Source> sources(Path file, List<RunResult> runs) {
        return runs.stream()
                .map(run -> new ResultCsv.Source(ResultFiles.nameOf(file), run))
                .toList();
    }

    private void warnAbout(RunResult run, String name) {
        String cause = run.error() == null ? "" : " (" + run.error() + ")";
        if (run.points().isEmpty() && run.survey() == null && run.certificate() == null && run.tuning() == null) {
            input.warn(name + " has no points" + cause);
        } else if (run.status() != Status.OK) {
            input.warn(name + " has status " + run.status().label() + cause);
        }
        if (Runs.lacksCollective(run)) {
            input.warn(name + ": " + Runs.askForCollective(run));
        }
    }
}
