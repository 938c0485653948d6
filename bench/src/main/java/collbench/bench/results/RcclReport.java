package collbench.bench.results;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import collbench.core.result.Method;
import collbench.core.result.Point;
import collbench.core.result.RankInfo;
import collbench.core.result.RunResult;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The file of rccl-tests' {@code -X}, in the layout of its MPI build: a flat record for each point. Scripts read it line
 * by line, so the spacing and the quotes are kept. No text in it needs escaping.
 *
 * @param sizes those of one cycle, as they were asked for
 */
public record RcclReport(Path path, boolean csv, List<Long> sizes) {
    private static final String CSV_HEADING =
            "numCycle,collective,nodes,ranks,ranksPerNode,gpusPerRank,size,type,redop,inplace,time,algbw,busbw,#wrong";

    /** The collectives whose names there are not ours in camel case. */
    private static final Map<String, String> NAMES =
            Map.of("alltoall", "AlltoAll", "alltoallv", "AlltoAllv", "hypercube", "HyperCube", "sendrecv", "SendRecv");

    public void write(RunResult run, OutputStream out) throws IOException {
        List<Map<String, Object>> records = records(run);
        String text = csv
                ? records.stream().map(RcclReport::csvLine).collect(Collectors.joining("", CSV_HEADING + "\n", ""))
                : records.stream().map(RcclReport::jsonLine).collect(Collectors.joining(",\n", "[\n", "\n]\n"));
        out.write(text.getBytes(UTF_8));
    }

    private List<Map<String, Object>> records(RunResult run) {
        List<Map<String, Object>> records = new ArrayList<>();
        if (run.points().isEmpty()) {
            return records;
        }
        Method method = requireNonNull(run.method());
        Map<String, Object> job = job(run, method);
        long rowsPerCycle =
                sizes.stream().filter(size -> size <= method.maxBytes()).count();
        int cycle = 0;
        int rowsInCycle = 0;
        Point previous = run.points().getFirst();
        for (TableRow row : TableRow.pair(run.points())) {
            Point first = row.first();
            // A point does not say its cycle. Sizes may be rounded to the same bytes, and some may have been skipped.
            boolean sameSeries = series(first).equals(series(previous));
            if (!sameSeries || rowsInCycle == rowsPerCycle || first.bytes() < previous.bytes()) {
                cycle = sameSeries ? cycle + 1 : 0;
                rowsInCycle = 0;
            }
            for (Point point : new Point[] {row.outOfPlace(), row.inPlace()}) {
                if (point != null) {
                    records.add(record(cycle, job, point));
                }
            }
            rowsInCycle++;
            previous = first;
        }
        return records;
    }

    private static List<Object> series(Point point) {
        return List.of(point.collective(), point.type(), point.op(), point.root());
    }

    /** A rank is a process there. */
    private static Map<String, Object> job(RunResult run, Method method) {
        int gpusPerProcess = method.threads() * method.gpusPerThread();
        int processes = run.devices().size() / gpusPerProcess;
        long nodes = run.devices().stream().map(RankInfo::host).distinct().count();
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("nodes", nodes);
        fields.put("ranks", processes);
        fields.put("ranksPerNode", processes / Math.max(1, nodes));
        fields.put("gpusPerRank", gpusPerProcess);
        return fields;
    }

    private static Map<String, Object> record(int cycle, Map<String, Object> job, Point point) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("numCycle", cycle);
        fields.put("name", quoted(name(point.collective())));
        fields.putAll(job);
        fields.put("size", point.bytes());
        fields.put("type", quoted(point.type().replaceFirst("^f8", "fp8_")));
        fields.put("redop", quoted(point.op()));
        fields.put("inPlace", point.inPlace() ? 1 : 0);
        fields.put("time", number(point.timeUs()));
        fields.put("algBw", number(point.algbwGbS()));
        fields.put("busBw", number(point.busbwGbS()));
        fields.put("wrong", quoted(Objects.toString(point.wrong(), NcclTable.ABSENT)));
        return fields;
    }

    private static String name(String collective) {
        return NAMES.getOrDefault(
                collective,
                Arrays.stream(collective.split("_", -1))
                        .map(word -> Character.toUpperCase(word.charAt(0)) + word.substring(1))
                        .collect(Collectors.joining()));
    }

    private static String number(@Nullable Double value) {
        return NcclTable.format("%f", Objects.requireNonNullElse(value, Double.NaN));
    }

    private static String quoted(String text) {
        return '"' + text + '"';
    }

    private static String csvLine(Map<String, Object> fields) {
        return fields.values().stream().map(String::valueOf).collect(Collectors.joining(",", "", "\n"));
    }

    private static String jsonLine(Map<String, Object> fields) {
        return fields.entrySet().stream()
                .map(field -> quoted(field.getKey()) + ":" + field.getValue())
                .collect(Collectors.joining(", ", "{", "}"));
    }
}
