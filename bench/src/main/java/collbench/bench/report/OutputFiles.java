package collbench.bench.report;

import collbench.bench.results.AtomicFile;
import collbench.bench.results.CheckCsv;
import collbench.bench.results.HistogramLog;
import collbench.bench.results.NcclJsonFiles;
import collbench.bench.results.NcclTable;
import collbench.bench.results.RcclReport;
import collbench.bench.results.ResultCsv;
import collbench.bench.results.ResultJson;
import collbench.core.BenchException;
import collbench.core.result.RunResult;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;

/** The files that a run was asked for with {@code --output}, {@code -J} and {@code -X}. */
public final class OutputFiles {
    @FunctionalInterface
    private interface Writer {
        void write(RunResult run, OutputStream out) throws IOException;
    }

    private record Format(String ending, Writer writer) {
        Format(String ending, Writer usual, Writer ofCertify) {
            this(ending, (run, out) -> (run.certificate() == null ? usual : ofCertify).write(run, out));
        }
    }

    private record Output(Path path, Format format) {}

    /** Lambdas, since a method reference would load a writer and part of its library in every rank at start-up. */
    private static final List<Format> FORMATS = List.of(
            new Format(".json", (run, out) -> ResultJson.write(run, out)),
            new Format(
                    ".csv",
                    (run, out) -> ResultCsv.write(List.of(run), out),
                    (run, out) -> CheckCsv.write(List.of(run), out)),
            new Format(".hlog", (run, out) -> HistogramLog.write(run, out)),
            new Format(".xml", (run, out) -> RunReports.junit(run, out), (run, out) -> SheetReports.junit(run, out)),
            new Format(
                    ".prom",
                    (run, out) -> RunReports.prometheus(run, out),
                    (run, out) -> SheetReports.prometheus(run, out)),
            new Format(
                    ".md", (run, out) -> MarkdownReport.write(run, out), (run, out) -> SheetReports.markdown(run, out)),
            new Format(".html", (run, out) -> RunReports.html(run, out), (run, out) -> new Sheet(run).writeHtml(out)));

    private final List<Output> outputs;
    private final Optional<NcclJsonFiles> ncclJson;

    private OutputFiles(List<Output> outputs, Optional<NcclJsonFiles> ncclJson) {
        this.outputs = outputs;
        this.ncclJson = ncclJson;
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
                ncclJson.map(path -> new NcclJsonFiles(path, columns)));
    }

    /** These files and that of {@code -X}. */
    public OutputFiles with(RcclReport report) {
        Path place = report.path().toAbsolutePath().normalize();
        if (outputs.stream()
                .anyMatch(output -> output.path.toAbsolutePath().normalize().equals(place))) {
            throw BenchException.badInput("-X and --output both name " + report.path() + "; give each its own file");
        }
        List<Output> all = new ArrayList<>(outputs);
        all.add(new Output(report.path(), new Format("", report::write)));
        return new OutputFiles(all, ncclJson);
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
                    () -> AtomicFile.write(output.path, out -> output.format.writer.write(run, out)),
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
