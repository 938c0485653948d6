package collbench.bench.results;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import collbench.core.result.Batches;
import collbench.core.result.Finding;
import collbench.core.result.Method;
import collbench.core.result.Point;
import collbench.core.result.RankInfo;
import collbench.core.result.RunResult;
import collbench.core.result.Status;
import collbench.core.result.Tail;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One table in version 3 of nccl-tests' JSON layout, in which booleans are strings and the root is padded text. */
final class NcclJson {
    private static final int LAYOUT_VERSION = 3;
    private static final Pattern VERSION = Pattern.compile("(\\d+)\\.(\\d+)\\.(\\d+)");

    private NcclJson() {}

    /** A table that is not {@code finished} has no summary, as it has no footer. */
    static byte[] render(RunResult run, List<Point> table, boolean finished, NcclTable.Columns columns) {
        ObjectNode json = JsonNodeFactory.instance.objectNode().put("version", LAYOUT_VERSION);
        putTime(json, "start_time", run.startTime());
        // The program's name is the only place where this layout says which collective it holds.
        ArrayNode arguments = json.putArray("args")
                .add(
                        table.isEmpty()
                                ? run.tool()
                                : NcclTable.programName(table.getFirst().collective()));
        run.arguments().forEach(arguments::add);
        ArrayNode environment = json.putArray("env");
        run.settings().forEach((name, value) -> environment.add(name + "=" + value));
        json.put("nccl_version", ncclVersionCode(run));
        // A run that failed while it connected has no method yet.
        if (run.method() != null) {
            fillConfig(json.putObject("config"), run, run.method(), columns);
        }
        ArrayNode results = json.putArray("results");
        for (TableRow row : TableRow.pair(table)) {
            fillResult(results.addObject(), row, requireNonNull(run.method()), columns);
        }
        if (finished && !table.isEmpty()) {
            putSummary(json, run, table);
        }
        String findings = run.allFindings().stream().map(Finding::text).collect(Collectors.joining("; "));
        json.putArray("errors").add(Objects.toString(run.error(), run.status() == Status.OK ? findings : ""));
        putTime(json, "end_time", run.endTime());
        ObjectNode ours = json.putObject("collbench")
                .put("version", run.toolVersion())
                .put("status", run.status().label())
                .put("backend", run.backend())
                .put("memory", run.memory())
                .put("transport", run.transport())
                .put("network", run.network() == null ? null : run.network().label());
        if (run.verdict() != null) {
            ArrayNode all = ours.put("verdict", run.verdict().label()).putArray("findings");
            run.allFindings()
                    .forEach(finding ->
                            all.addObject().put("kind", finding.kind().label()).put("text", finding.text()));
        }
        return (json + "\n").getBytes(UTF_8);
    }

    private static void fillConfig(ObjectNode config, RunResult run, Method method, NcclTable.Columns columns) {
        config.put("nthreads", method.threads())
                .put("ngpus", method.gpusPerThread())
                .put("minimum_bytes", method.minBytes())
                .put("maximum_bytes", method.maxBytes());
        if (method.stepFactor() > 1) {
            config.put("step_factor", method.stepFactor());
        } else {
            config.put("step_bytes", method.stepBytes());
        }
        config.put("warmup_iters", method.warmupIterations())
                .put("iterations", NcclTable.iterations(method))
                .put("aggregated_iterations", method.aggregatedIterations())
                .put("validation", method.checkRounds())
                .put("graph", method.graphLaunches())
                .put("blocking_collectives", String.valueOf(method.blocking() != 0))
                .put("per_iter_timing", String.valueOf(columns.perIteration()))
                .put("per_iter_skip", columns.perIterationSkip())
                .put("parallel_init", "false");
        if (method.rotatingTensor()) {
            config.put("rotating_tensor", "true");
        }
        if (method.cacheFlushInterval() > 0) {
            config.put("cache_flush", method.cacheFlushInterval());
        }
        ArrayNode devices = config.putArray("devices");
        for (RankInfo rank : run.devices()) {
            devices.addObject()
                    .put("rank", rank.rank())
                    .put("group", rank.group())
                    .put("pid", rank.pid())
                    .put("hostname", rank.host())
                    .put("device", rank.device())
                    .put("device_hex", rank.busId())
                    .put("device_info", rank.deviceName());
        }
    }

    private static void fillResult(ObjectNode result, TableRow row, Method method, NcclTable.Columns columns) {
        Point first = row.first();
        result.put("size", first.bytes())
                .put("count", first.count())
                .put("type", first.type())
                .put("redop", first.op())
                .put("root", String.format(Locale.ROOT, "%6d", first.root()));
        for (boolean inPlace : columns.placements().inPlace()) {
            putHalf(result, inPlace ? "in_place" : "out_of_place", row.half(inPlace), method, columns);
        }
        Batches batches = first.batches();
        result.put(
                "actual_iterations",
                batches == null
                        ? NcclTable.iterations(method)
                        : batches.operations() * batches.count() / method.aggregatedIterations());
        result.put("experiment_name", first.algorithm().equals(NcclTable.LIBRARY) ? "" : first.algorithm());
    }

    private static void putHalf(
            ObjectNode result, String name, @Nullable Point point, Method method, NcclTable.Columns columns) {
        if (point == null) {
            result.putNull(name);
            return;
        }
        result.putObject(name)
                .put(method.cpuTime() ? "cpu_time" : "time", point.timeUs())
                .put("alg_bw", point.algbwGbS())
                .put("bus_bw", point.busbwGbS())
                .put("nwrong", point.wrong());
        Tail tail = point.tail();
        if (columns.perIteration() && tail != null) {
            result.putObject(name + "_per_iter")
                    .put("skipped_iterations", columns.perIterationSkip())
                    .put("min_us", tail.minUs())
                    .put("max_us", point.maxUs())
                    .put("avg_us", tail.meanUs())
                    .put("p50_us", point.p50Us())
                    .put("p99_us", point.p99Us())
                    .put("stdev_us", tail.deviationUs())
                    .put("cv_pct", NcclTable.variationPercent(tail));
        }
    }

    private static void putSummary(ObjectNode json, RunResult run, List<Point> table) {
        long failedChecks = NcclTable.failedChecks(table);
        json.putObject("out_of_bounds").put("count", failedChecks).put("okay", String.valueOf(failedChecks == 0));
        double average = NcclTable.averageBusbwGbS(table);
        String minimum = run.settings().getOrDefault("NCCL_TESTS_MIN_BW", "");
        json.putObject("average_bus_bandwidth")
                .put("bandwidth", average)
                .put(
                        "okay",
                        minimum.isBlank()
                                ? "unchecked"
                                : String.valueOf(NcclTable.reachesMinimum(average, Double.parseDouble(minimum))));
    }

    private static void putTime(ObjectNode json, String name, @Nullable String isoTime) {
        if (isoTime != null) {
            json.put(name, NcclTable.localTime(Instant.parse(isoTime)));
        }
    }

    /** What {@code ncclGetVersion} returns; 0 for a backend that is neither NCCL nor RCCL. */
    private static int ncclVersionCode(RunResult run) {
        for (Map.Entry<String, String> library : run.libraries().entrySet()) {
            Matcher version = VERSION.matcher(library.getValue());
            if (library.getKey().matches("(?i)[nr]ccl") && version.find()) {
                return Integer.parseInt(version.group(1)) * 10_000
                        + Integer.parseInt(version.group(2)) * 100
                        + Integer.parseInt(version.group(3));
            }
        }
        return 0;
    }
}
