package collbench.bench.results.trace;

import collbench.bench.results.ResultFiles;
import collbench.bench.results.trace.JobWorkload.Row;
import collbench.bench.results.trace.RankTrace.Format;
import collbench.bench.text.Words;
import collbench.core.BenchException;
import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes one workload of files that are all of one format. Of traces it keeps the lowest rank; CSV files add up. */
final class WorkloadReader {
    private final Map<Format, List<String>> files = new EnumMap<>(Format.class);
    private final StrayFiles strays = new StrayFiles();
    private final List<String> warnings = new ArrayList<>();
    private final Map<Row, Long> csvRows = new LinkedHashMap<>();
    private final Map<List<Row>, String> csvFiles = new HashMap<>();
    private final CollLog logs = new CollLog();
    private final List<String> sameRank = new ArrayList<>();
    private @Nullable RankTrace lowest;

    void read(String name, InputStream source) throws IOException {
        TraceFile file = new TraceFile(source);
        List<String> own = new ArrayList<>();
        Optional<Format> format;
        try {
            format = file.isEmpty() ? Optional.empty() : read(name, file, own);
        } catch (JsonProcessingException damaged) {
            strays.unreadable(name, ResultFiles.reason(damaged));
            return;
        } catch (BenchException refused) {
            setAside(name, file, refused);
            return;
        }
        if (format.isPresent()) {
            accept(name, file, format.get(), own);
            return;
        }
        boolean cut = file.gzipCutShort() || own.contains(TraceFile.CUT_SHORT);
        file.headerFault()
                .ifPresentOrElse(
                        fault -> strays.badWorkload(name, fault),
                        () -> strays.withoutCalls(
                                name + (cut ? " (it is cut short)" : file.isEmpty() ? " (it is empty)" : "")));
    }

    void skipFolder(String name) {
        warnings.add("skipped the subfolder " + name);
    }

    private void setAside(String name, TraceFile file, BenchException refused) {
        if (file.isPickle() || refused instanceof WorkloadHeader.OtherTable) {
            strays.unreadable(name, refused.getMessage());
        } else if (file.csvSeparator().isPresent()) {
            strays.badWorkload(name, refused.getMessage());
        } else {
            // A log's calls are counted as they are read, and cannot be taken back.
            throw refused;
        }
    }

    private void accept(String name, TraceFile file, Format format, List<String> own) {
        if (file.gzipCutShort() && own.stream().noneMatch(warning -> warning.contains("cut short"))) {
            own.add(TraceFile.CUT_SHORT);
        }
        own.forEach(warning -> warnings.add(name + ": " + warning));
        files.computeIfAbsent(format, _ -> new ArrayList<>()).add(name);
        if (files.size() > 1) {
            throw BenchException.badInput("the files are of different kinds, and could count one job twice: "
                    + files.entrySet().stream()
                            .map(kind -> kind.getValue().getFirst() + " (" + kind.getKey().label + ")")
                            .collect(Collectors.joining(" and "))
                    + "; give files of one kind");
        }
    }

    JobWorkload finish() {
        if (files.isEmpty()) {
            throw strays.refusal();
        }
        if (files.containsKey(Format.CSV)) {
            strays.refuseBadWorkloads();
        }
        warnings.addAll(strays.warnings());
        try {
            RankTrace trace = files.containsKey(Format.LOG) ? logs.finish() : lowest;
            JobWorkload workload = trace == null ? ofCsv() : ofTrace(trace);
            if (workload.totalBytes() == 0 && workload.rows().isEmpty()) {
                throw BenchException.badInput(workload.source() + " has calls, but none of a known size: "
                        + workload.leftOut().getFirst().reason() + ". " + StrayFiles.HOW_TO_RECORD);
            }
            return workload;
        } catch (ArithmeticException overflow) {
            throw tooManyBytes();
        }
    }

    private Optional<Format> read(String name, TraceFile file, List<String> own) throws IOException {
        try {
            if (file.isPickle()) {
                return keep(readPickle(name, file, own));
            }
            if (file.isJson()) {
                TorchJson json = new TorchJson(file.in());
                Optional<RankTrace> trace =
                        json.read(name, rank -> rank >= 0 && lowest != null && lowest.isBefore(rank), own);
                return json.skipped() ? Optional.of(Format.PROFILER) : keep(trace);
            }
            Optional<Character> separator = file.csvSeparator();
            if (separator.isPresent()) {
                addUp(name, WorkloadCsv.read(file.in(), separator.get()), own);
                return Optional.of(Format.CSV);
            }
            return logs.read(name, file.in(), own) ? Optional.of(Format.LOG) : Optional.empty();
        } catch (ArithmeticException overflow) {
            throw tooManyBytes();
        }
    }

    /** Two steps of a job may well have the same rows, so a copy counts too. */
    private void addUp(String name, List<Row> rows, List<String> own) {
        String same = csvFiles.putIfAbsent(rows, name);
        if (same != null) {
            own.add("it has the same rows as " + same + ", and both count");
        }
        rows.forEach(row -> csvRows.merge(row.withCalls(0), row.calls(), Math::addExact));
    }

    private static Optional<RankTrace> readPickle(String name, TraceFile file, List<String> own) throws IOException {
        Pickle pickle = new Pickle(file.in());
        Map<?, ?> dump = pickle.read();
        if (pickle.cutShort()) {
            own.add(TraceFile.CUT_SHORT);
        }
        FlightRecorder recorder = new FlightRecorder();
        recorder.groups(Values.map(dump.get("pg_config")));
        Values.list(dump.get("entries")).forEach(entry -> recorder.entry(Values.map(entry)));
        return recorder.finish(name);
    }

    private Optional<Format> keep(Optional<RankTrace> read) {
        read.ifPresent(trace -> {
            if (lowest == null || trace.isBefore(lowest.rank())) {
                lowest = trace;
                sameRank.clear();
            } else if (trace.rank() == lowest.rank()) {
                sameRank.add(trace.file());
            }
        });
        return read.map(RankTrace::format);
    }

    private JobWorkload ofTrace(RankTrace trace) {
        warnings.addAll(trace.warnings());
        if (!sameRank.isEmpty()) {
            warnings.add("skipped " + Words.some(sameRank, 3, ", ") + ", which "
                    + (trace.rank() < 0 ? "may be" : "is also") + " of the rank in " + trace.file());
        }
        return TraceRows.of(trace, warnings);
    }

    private JobWorkload ofCsv() {
        String source = String.join(", ", files.getOrDefault(Format.CSV, List.of()));
        return new JobWorkload(source, null, 0, Row.of(csvRows), List.of(), List.of(), warnings);
    }

    private static BenchException tooManyBytes() {
        return BenchException.badInput("the workload has more than 2^63 bytes");
    }
}
