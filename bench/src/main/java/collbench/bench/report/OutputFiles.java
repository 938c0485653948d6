package collbench.bench.report;

import collbench.bench.results.AtomicFile;
import collbench.bench.results.CheckCsv;
import collbench.bench.results.HistogramLog;
import collbench.bench.results.NcclJsonFiles;
import collbench.bench.results.NcclTable;
import collbench.bench.results.RcclReport;
import collbench.bench.results.ResultCsv;
import collbench.bench.results.ResultJson;
import collbench.bench.results.TuneCsv;
import collbench.core.BenchException;
import collbench.core.result.RunResult;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The files that a run was asked for with {@code --output}, {@code -J} and {@code -X}. */
public final class OutputFiles {
    @FunctionalInterface
    private interface Writer {
        void write(List<RunResult> runs, OutputStream out) throws IOException;
    }

    private record Format(String ending, boolean holdsSeveralRuns, Writer writer) {
        Format(String ending, Writer usual, Writer ofCertify) {
            this(
                    ending,
                    true,
                    (runs, out) -> (runs.getFirst().certificate() == null ? usual : ofCertify).write(runs, out));
        }

        Format orOfTune(Writer ofTune) {
            return new Format(
                    ending,
                    holdsSeveralRuns,
                    (runs, out) -> (runs.getFirst().tuning() == null ? writer : ofTune).write(runs, out));
        }
    }

    private record Output(Path path, Format format) {}

    /** Lambdas, since a method reference would load a writer and part of its library in every rank at start-up. */
    private static final List<Format> FORMATS = List.of(
            new Format(".json", true, (runs, out) -> ResultJson.write(runs, out)),
            new Format(".csv", (runs, out) -> ResultCsv.write(runs, out), (runs, out) -> CheckCsv.write(runs, out))
                    .orOfTune((runs, out) -> TuneCsv.write(runs, out)),
            new Format(".hlog", false, (runs, out) -> HistogramLog.write(runs.getFirst(), out)),
            new Format(
                            ".xml",
                            (runs, out) -> RunReports.junit(runs, out),
                            (runs, out) -> SheetReports.junit(runs.getFirst(), out))
                    .orOfTune((runs, out) -> TuneReports.junit(runs.getFirst(), out)),
            new Format(
                            ".prom",
                            (runs, out) -> RunReports.prometheus(runs, out),
                            (runs, out) -> SheetReports.prometheus(runs.getFirst(), out))
                    .orOfTune((runs, out) -> TuneReports.prometheus(runs.getFirst(), out)),
            new Format(
                    ".md",
                    (runs, out) -> MarkdownReport.write(runs, out),
                    (runs, out) -> new Sheet(runs.getFirst()).writeMarkdown(out)),
            new Format(
                    ".html",
                    (runs, out) -> RunReports.html(runs, out),
                    (runs, out) -> new Sheet(runs.getFirst()).writeHtml(out)));

    private final List<Output> outputs;
    private final Optional<NcclJsonFiles> ncclJson;
    private final Function<RunResult, List<RunResult>> runsOf;

    private OutputFiles(
            List<Output> outputs, Optional<NcclJsonFiles> ncclJson, Function<RunResult, List<RunResult>> runsOf) {
        this.outputs = outputs;
        this.ncclJson = ncclJson;
        this.runsOf = runsOf;
    }

    public static OutputFiles none() {
        return of(List.of(), Optional.empty());
    }

    /** Looks at the names alone, so that every rank comes to the same verdict. */
    public static OutputFiles of(List<Path> outputs, Optional<Path> ncclJson) {
        return of(outputs, ncclJson, NcclTable.Columns.PLAIN);
    }

    /** As above, for a table with more columns, which the {@code -J} file repeats. */
    public static OutputFiles of(List<Path> outputs, Optional<Path> ncclJson, NcclTable.Columns columns) {
        if (ncclJson.isPresent() && !endsWith(ncclJson.get(), ".json")) {
            throw BenchException.badInput("-J " + ncclJson.get() + ": the name must end in .json");
        }
        return new OutputFiles(
                outputs.stream()
                        .distinct()
                        .map(path -> new Output(path, formatOf(path)))
                        .toList(),
                ncclJson.map(path -> new NcclJsonFiles(path, columns)),
                List::of);
    }

    /** These files and that of {@code -X}. */
    public OutputFiles with(RcclReport report) {
        Path place = report.path().toAbsolutePath().normalize();
        if (outputs.stream()
                .anyMatch(output -> output.path.toAbsolutePath().normalize().equals(place))) {
            throw BenchException.badInput("-X and --output both name " + report.path() + "; give each its own file");
        }
        List<Output> all = new ArrayList<>(outputs);
        all.add(new Output(report.path(), new Format("", false, (runs, out) -> report.write(runs.getFirst(), out))));
        return new OutputFiles(all, ncclJson, runsOf);
    }

    /** For a job that is saved as several runs. */
    public OutputFiles dividing(Function<RunResult, List<RunResult>> intoRuns) {
        return new OutputFiles(outputs, ncclJson, intoRuns);
    }

    public boolean canHoldSeveralRuns() {
        return ncclJson.isEmpty() && outputs.stream().allMatch(output -> output.format.holdsSeveralRuns);
    }

    public boolean isEmpty() {
        return outputs.isEmpty() && ncclJson.isEmpty();
    }

    public void checkWritable() {
        outputs.forEach(output -> AtomicFile.checkWritable(output.path));
        ncclJson.ifPresent(NcclJsonFiles::checkWritable);
    }

    /**
     * Replaces every file with the run so far. A watchdog may call it while the sweep does.
     *
     * @throws BenchException naming the files that failed, after all the others are written
     */
    public synchronized void save(RunResult run) {
        List<String> failures = new ArrayList<>();
        for (Output output : outputs) {
            attempt(
                    output.path,
                    () -> AtomicFile.write(output.path, out -> output.format.writer.write(runsOf.apply(run), out)),
                    failures);
        }
        // Last, so that it steps aside from an --output of the same name as from any existing file.
        ncclJson.ifPresent(files -> attempt(files.requested(), () -> files.save(run), failures));
        if (!failures.isEmpty()) {
            throw BenchException.badInput(String.join("; ", failures));
        }
    }

    /** Where {@code -J} has written so far, a file per table. */
    public synchronized List<Path> ncclJsonPaths() {
        return ncclJson.map(NcclJsonFiles::paths).orElse(List.of());
    }

    private static void attempt(Path path, Runnable write, List<String> failures) {
        try {
            write.run();
        } catch (BenchException e) {
            failures.add(e.getMessage());
        } catch (RuntimeException e) {
            failures.add("cannot write " + path + ": " + e);
        }
    }

    private static Format formatOf(Path path) {
        for (Format format : FORMATS) {
            if (endsWith(path, format.ending)) {
                return format;
            }
        }
        String endings = FORMATS.stream().map(Format::ending).collect(Collectors.joining(", "));
        throw BenchException.badInput("--output " + path + ": the name must end in one of " + endings);
    }

    private static boolean endsWith(Path path, String ending) {
        return path.toString().toLowerCase(Locale.ROOT).endsWith(ending);
    }
}
