package collbench.bench.results;

import static java.nio.charset.StandardCharsets.UTF_8;

import collbench.core.Named;
import collbench.core.result.Batches;
import collbench.core.result.Cliff;
import collbench.core.result.Groups;
import collbench.core.result.LibraryChoice;
import collbench.core.result.Point;
import collbench.core.result.RankInfo;
import collbench.core.result.RunResult;
import collbench.core.result.Survey;
import de.siegmar.fastcsv.writer.CsvWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Results as RFC 4180 CSV in UTF-8: a row per point, under the result file's names. */
public final class ResultCsv {
    /** A spreadsheet evaluates a cell that starts with one of these. */
    private static final String FORMULA_STARTS = "=+-@\t\r";

    static final String LABEL = "label_";

    /** A run, and the name of the file that it was read from, which may be empty. */
    public record Source(String file, RunResult run) {}

    private record Row(int number, RunResult run, Point point) {
        @Nullable
        Object ofBatches(Function<Batches, @Nullable Object> part) {
            return point.batches() == null ? null : part.apply(point.batches());
        }

        @Nullable
        Object ofGroups(Function<Groups, Object> part) {
            return point.groups() == null ? null : part.apply(point.groups());
        }

        @Nullable
        Object ofChoice(Function<LibraryChoice, @Nullable Object> part) {
            return point.libraryChoice() == null ? null : part.apply(point.libraryChoice());
        }

        /** Those of its series between the next smaller size and this, each as {@code FROM_BYTES-TO_BYTES:RATIO}. */
        String cliffs() {
            return Stream.ofNullable(run.cliffs())
                    .flatMap(List::stream)
                    .filter(cliff -> cliff.isIn(point) && point.bytes() == nextSize(cliff))
                    .map(cliff -> NcclTable.format("%d-%d:%.3f", cliff.fromBytes(), cliff.toBytes(), cliff.ratio()))
                    .collect(Collectors.joining(" "));
        }

        private long nextSize(Cliff cliff) {
            return run.points().stream()
                    .filter(cliff::isIn)
                    .mapToLong(Point::bytes)
                    .filter(bytes -> bytes >= cliff.toBytes())
                    .min()
                    .orElse(-1);
        }
    }

    private record Column(String name, Function<Row, @Nullable Object> value) {}

    /** Scripts may count columns, so a new one goes last, in {@link #AFTER_SOURCE}. */
    private static final List<Column> COLUMNS = List.of(
            new Column("run", Row::number),
            new Column("tool", row -> row.run.tool()),
            new Column("ranks", row -> row.run.ranks()),
            new Column("collective", row -> row.point.collective()),
            new Column("algorithm", row -> row.point.algorithm()),
            new Column("type", row -> row.point.type()),
            new Column("op", row -> row.point.op()),
            new Column("root", row -> row.point.root()),
            new Column("bytes", row -> row.point.bytes()),
            new Column("count", row -> row.point.count()),
            new Column("bytes_per_rank", row -> row.point.bytesPerRank()),
            new Column("in_place", row -> row.point.inPlace()),
            new Column("time_us", row -> row.point.timeUs()),
            new Column("algbw_gb_s", row -> row.point.algbwGbS()),
            new Column("busbw_gb_s", row -> row.point.busbwGbS()),
            new Column("wrong", row -> row.point.wrong()),
            new Column("p50_us", row -> row.point.p50Us()),
            new Column("p99_us", row -> row.point.p99Us()),
            new Column("p999_us", row -> row.point.p999Us()),
            new Column("max_us", row -> row.point.maxUs()),
            new Column("low_us", row -> row.ofBatches(Batches::lowUs)),
            new Column("high_us", row -> row.ofBatches(Batches::highUs)),
            new Column("converged", row -> row.ofBatches(Batches::converged)),
            new Column("note", row -> row.point.note()),
            new Column("status", row -> row.run.status().label()),
            new Column("start_time", row -> row.run.startTime()),
            new Column("backend", row -> row.run.backend()),
            new Column("memory", row -> row.run.memory()),
            new Column("binding", row -> row.run.binding()),
            new Column("transport", row -> row.run.transport()));

    private static final List<Column> AFTER_LABELS =
            List.of(new Column("network", row -> row.run.network()), new Column("verdict", row -> row.run.verdict()));

    private static final List<String> OF_PAIR =
            List.of("rank_a", "rank_b", "host_a", "host_b", "bytes", "time_us", "slowdown", "run_verdict", "run");

    private static final List<Column> AFTER_SOURCE = List.of(
            new Column("library_algorithm", row -> row.ofChoice(LibraryChoice::algorithm)),
            new Column("library_protocol", row -> row.ofChoice(LibraryChoice::protocol)),
            new Column("library_channels", row -> row.ofChoice(LibraryChoice::channels)),
            new Column("cliffs", Row::cliffs),
            new Column("calls", row -> row.point.calls()),
            new Column("group_size", row -> row.ofGroups(Groups::size)),
            new Column("group_stride", row -> row.ofGroups(Groups::stride)),
            new Column("pass_time_us", row -> row.run.passTimeUs()));

    /** In either table. */
    private static final List<String> OF_SOURCE = List.of("file", "hosts", "gpu", "versions");

    private ResultCsv() {}

    /** For runs that come from no file. */
    public static void write(List<RunResult> runs, OutputStream out) throws IOException {
        writeSources(runs.stream().map(run -> new Source("", run)).toList(), out);
    }

    /**
     * Numbers the runs from 1 and leaves {@code out} open. A run with no points gives no rows, unless
     * {@link #writesPairs}; the caller warns of that.
     */
    public static void writeSources(List<Source> sources, OutputStream out) throws IOException {
        boolean pairs = writesPairs(sources);
        List<Column> columns = new ArrayList<>(COLUMNS);
        sources.stream()
                .flatMap(source -> source.run.labels().keySet().stream())
                .distinct()
                .sorted()
                .forEach(key -> columns.add(
                        new Column(LABEL + key, row -> row.run.labels().get(key))));
        columns.addAll(AFTER_LABELS);
        int beforeSource = pairs ? OF_PAIR.size() : columns.size();
        columns.addAll(AFTER_SOURCE);
        try {
            CsvWriter csv = CsvWriter.builder().build(new OutputStreamWriter(out, UTF_8));
            List<String> names = new ArrayList<>(
                    pairs ? OF_PAIR : columns.stream().map(Column::name).toList());
            names.addAll(beforeSource, OF_SOURCE);
            csv.writeRecord(names);
            for (int i = 0; i < sources.size(); i++) {
                RunResult run = sources.get(i).run;
                List<String> ofSource = describe(sources.get(i));
                for (List<@Nullable Object> row : pairs ? pairRows(i + 1, run) : pointRows(i + 1, run, columns)) {
                    List<@Nullable Object> cells = new ArrayList<>(row);
                    cells.addAll(beforeSource, ofSource);
                    csv.writeRecord(cells.stream().map(ResultCsv::cell).toList());
                }
            }
            csv.flush();
        } catch (UncheckedIOException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    /** Results of {@code locate} have no points, but a time for each pair of ranks and size. A table holds one kind. */
    public static boolean writesPairs(List<Source> sources) {
        return sources.stream().allMatch(source -> source.run.points().isEmpty())
                && sources.stream().anyMatch(source -> source.run.survey() != null);
    }

    private static List<List<@Nullable Object>> pointRows(int number, RunResult run, List<Column> columns) {
        return run.points().stream()
                .map(point -> new Row(number, run, point))
                .map(row -> columns.stream()
                        .<@Nullable Object>map(column -> column.value.apply(row))
                        .toList())
                .toList();
    }

    private static List<List<@Nullable Object>> pairRows(int number, RunResult run) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        Survey survey = run.survey();
        if (survey == null) {
            return rows;
        }
        for (Survey.Pair pair : survey.pairs()) {
            RankInfo one = run.devices().get(pair.ranks().getFirst());
            RankInfo other = run.devices().get(pair.ranks().getLast());
            for (int size = 0; size < survey.sizesBytes().size(); size++) {
                rows.add(Arrays.<@Nullable Object>asList(
                        one.rank(),
                        other.rank(),
                        one.host(),
                        other.host(),
                        survey.sizesBytes().get(size),
                        pair.timeUs().get(size),
                        pair.slowdown().get(size),
                        run.verdict(),
                        number));
            }
        }
        return rows;
    }

    /** The cells of {@link #OF_SOURCE}. */
    private static List<String> describe(Source source) {
        RunResult run = source.run;
        List<String> versions = new ArrayList<>();
        if (run.toolVersion() != null) {
            versions.add(run.tool() + "=" + run.toolVersion());
        }
        run.libraries().entrySet().stream()
                .filter(library -> !library.getKey().endsWith("_path"))
                .forEach(library -> versions.add(library.getKey() + "=" + library.getValue()));
        return List.of(
                source.file,
                distinct(run, RankInfo::host, " "),
                distinct(run, RankInfo::deviceName, " and "),
                String.join("; ", versions));
    }

    private static String distinct(RunResult run, Function<RankInfo, String> part, String separator) {
        return run.devices().stream()
                .map(part)
                .filter(text -> !text.isEmpty())
                .distinct()
                .collect(Collectors.joining(separator));
    }

    /** Undoes what keeps a spreadsheet from evaluating a cell. */
    static String withoutApostrophe(String cell) {
        return cell.length() > 1 && cell.charAt(0) == '\'' && FORMULA_STARTS.indexOf(cell.charAt(1)) >= 0
                ? cell.substring(1)
                : cell;
    }

    public static String cell(@Nullable Object value) {
        return switch (value) {
            case null -> "";
            case Double number ->
                Double.isFinite(number) ? BigDecimal.valueOf(number).toPlainString() : "";
            case String text when !text.isEmpty() && FORMULA_STARTS.indexOf(text.charAt(0)) >= 0 -> "'" + text;
            case Named named -> named.label();
            default -> value.toString();
        };
    }
}
