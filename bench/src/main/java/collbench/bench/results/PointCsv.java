package collbench.bench.results;

import collbench.core.BenchException;
import collbench.core.Named;
import collbench.core.result.Finding;
import collbench.core.result.Groups;
import collbench.core.result.LibraryChoice;
import collbench.core.result.Network;
import collbench.core.result.Point;
import collbench.core.result.RunResult;
import collbench.core.result.Status;
import collbench.core.result.Verdict;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads back what {@link ResultCsv} wrote, in any release. Columns may have been moved or left out, and rows sorted. */
final class PointCsv {
    private static final List<String> FIGURES =
            List.of("time_us", "algbw_gb_s", "busbw_gb_s", "p50_us", "p99_us", "p999_us", "max_us", "pass_time_us");

    /** Rows that differ in one of these are of different runs, also where several exports were pasted together. */
    private static final List<String> OF_RUN = List.of(
            "run",
            "tool",
            "ranks",
            "status",
            "start_time",
            "backend",
            "memory",
            "binding",
            "transport",
            "network",
            "verdict",
            "file",
            "hosts",
            "gpu",
            "versions");

    private PointCsv() {}

    static List<RunResult> read(CsvTable table) {
        if (table.has("rank_a")) {
            throw BenchException.badInput("it holds the pairs of locate without their suspects; give the JSON result");
        }
        for (String column : List.of("collective", "bytes", "time_us")) {
            if (!table.has(column)) {
                throw BenchException.badInput("the CSV has no column '" + column + "'");
            }
        }
        table.findDecimalMark(table.rows(), FIGURES);
        List<String> labels = table.header().stream()
                .filter(name -> name.startsWith(ResultCsv.LABEL))
                .toList();
        // A spreadsheet may leave out a row's last cells if they are empty, which the status never is.
        String lastNeeded = table.has("status") ? "status" : table.header().getLast();
        Map<List<String>, RunResult.Builder> runs = new LinkedHashMap<>();
        for (CsvTable.Row row : table.rows()) {
            if (row.length() > table.header().size()
                    || !row.reaches(lastNeeded)
                    || row.text("collective").isEmpty()) {
                throw row.damaged();
            }
            Point point = point(row);
            List<String> key = Stream.concat(OF_RUN.stream(), labels.stream())
                    .map(row::text)
                    .toList();
            runs.computeIfAbsent(key, _ -> run(row, table.has("status"), labels))
                    .points
                    .add(point);
        }
        return runs.values().stream().map(RunResult.Builder::build).toList();
    }

    private static RunResult.Builder run(CsvTable.Row row, boolean hasStatus, List<String> labels) {
        RunResult.Builder run = new RunResult.Builder();
        run.tool = text(row, "tool").orElse(run.tool);
        long ranks = row.whole("ranks", 0);
        if (ranks < 0 || ranks > Integer.MAX_VALUE) {
            throw row.refuse("ranks", "is no rank count");
        }
        run.ranks = ranks == 0 ? null : (Integer) (int) ranks;
        run.status = hasStatus ? choice(row, "status", Status.values()) : Status.OK;
        run.network = row.text("network").isEmpty() ? null : choice(row, "network", Network.values());
        run.verdict = row.text("verdict").isEmpty() ? null : choice(row, "verdict", Verdict.values());
        if (run.verdict == Verdict.FAIL && run.status == Status.OK) {
            // Every run is judged by its findings, and only a floor fails a sweep that ran to its end.
            run.findings.add(new Finding(Finding.Kind.BELOW_FLOOR, "the run failed; its JSON result says why"));
        }
        try {
            run.startTime = Times.inUtc(row.text("start_time"));
        } catch (BenchException _) {
            throw row.refuse("start_time", "must read like 2026-03-04T05:06:07Z");
        }
        run.passTimeUs = row.figure("pass_time_us");
        run.backend = text(row, "backend").orElse(null);
        run.memory = text(row, "memory").orElse(null);
        run.binding = text(row, "binding").orElse(null);
        run.transport = text(row, "transport").orElse(null);
        labels.forEach(column -> text(row, column)
                .ifPresent(value -> run.labels.put(column.substring(ResultCsv.LABEL.length()), value)));
        ParsedRun.spreadRanks(
                run, Cells.of(text(row, "hosts").orElse("")), text(row, "gpu").orElse(""));
        for (String version : text(row, "versions").orElse("").split("; ", -1)) {
            String[] parts = version.split("=", 2);
            if (parts.length == 2 && parts[0].equals(run.tool)) {
                run.toolVersion = parts[1];
            } else if (parts.length == 2) {
                run.libraries.put(parts[0], parts[1]);
            }
        }
        return run;
    }

    private static Point point(CsvTable.Row row) {
        Point.Builder point = new Point.Builder();
        point.collective = text(row, "collective").orElseThrow();
        point.algorithm = text(row, "algorithm").orElse(point.algorithm);
        point.type = text(row, "type").orElse(point.type);
        point.op = text(row, "op").orElse(point.op);
        point.root = Math.clamp(row.whole("root", -1), -1, Integer.MAX_VALUE);
        point.bytes = row.whole("bytes", -1);
        if (point.bytes < 0) {
            throw row.refuse("bytes", "is no size");
        }
        point.count = row.whole("count", 0);
        point.bytesPerRank = row.whole("bytes_per_rank", 0);
        point.inPlace = row.flag("in_place");
        point.timeUs = row.figure("time_us");
        point.algbwGbS = row.figure("algbw_gb_s");
        point.busbwGbS = row.figure("busbw_gb_s");
        long wrong = row.whole("wrong", -1);
        point.wrong = wrong < 0 ? null : (Long) wrong;
        point.p50Us = row.figure("p50_us");
        point.p99Us = row.figure("p99_us");
        point.p999Us = row.figure("p999_us");
        point.maxUs = row.figure("max_us");
        point.note = text(row, "note").orElse(null);
        long calls = row.whole("calls", 0);
        point.calls = calls > 0 ? (Long) calls : null;
        int groupSize = Math.clamp(row.whole("group_size", 0), 0, Integer.MAX_VALUE);
        point.groups = groupSize > 0
                ? new Groups(groupSize, Math.clamp(row.whole("group_stride", 1), 1, Integer.MAX_VALUE))
                : null;
        long channels = row.whole("library_channels", 0);
        point.libraryChoice = text(row, "library_algorithm")
                .map(algorithm -> new LibraryChoice(
                        algorithm,
                        text(row, "library_protocol").orElse(""),
                        channels > 0 ? (Integer) Math.clamp(channels, 1, Integer.MAX_VALUE) : null))
                .orElse(null);
        return point.build();
    }

    private static Optional<String> text(CsvTable.Row row, String column) {
        return Optional.of(row.text(column)).filter(text -> !text.isEmpty()).map(ResultCsv::withoutApostrophe);
    }

    private static <T extends Named> T choice(CsvTable.Row row, String column, T[] choices) {
        return Arrays.stream(choices)
                .filter(choice -> choice.label().equalsIgnoreCase(row.text(column)))
                .findFirst()
                .orElseThrow(() -> row.refuse(
                        column,
                        "is none of " + Arrays.stream(choices).map(Named::label).collect(Collectors.joining(", "))));
    }
}
