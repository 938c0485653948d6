package collbench.bench.results;

import collbench.core.Named;
import collbench.core.result.Finding;
import collbench.core.result.Network;
import collbench.core.result.Point;
import collbench.core.result.RankInfo;
import collbench.core.result.RunResult;
import collbench.core.result.Settings;
import collbench.core.result.Status;
import collbench.core.result.Verdict;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;

/** The file that nccl-tests writes for {@code -J}. */
final class NcclDocument {

    private NcclDocument() {}

    static RunResult read(JsonNode json) {
        ParsedRun draft = new ParsedRun(ParsedRun.NCCL_TESTS, 0);
        draft.saysCuda = true;
        RunResult.Builder run = draft.run;
        json.path("args").valueStream().skip(1).forEach(argument -> run.arguments.add(argument.asText()));
        String program = json.path("args").path(0).asText();
        draft.collective = program.matches(".*_perf[^/]*") ? ParsedRun.collectiveOf(program) : null;
        run.startTime = Times.inUtc(json.path("start_time").textValue());
        run.endTime = Times.inUtc(json.path("end_time").textValue());
        run.method = json.has("config") ? NcclParameters.fromJson(json.path("config")) : null;
        if (json.path("nccl_version").asInt() > 0) {
            run.libraries.put(
                    "nccl", ParsedRun.ncclVersion(json.path("nccl_version").asInt()));
        }
        for (JsonNode variable : json.path("env")) {
            // The file holds the whole environment. Launchers keep job keys there, and users their tokens.
            String[] setting = variable.asText().split("=", 2);
            if (setting.length == 2) {
                run.settings.putAll(Settings.of(Map.of(setting[0], setting[1])));
            }
        }
        for (JsonNode device : json.path("config").path("devices")) {
            run.devices.add(new RankInfo(
                    device.path("rank").asInt(),
                    device.path("group").asInt(),
                    device.path("pid").asLong(),
                    device.path("hostname").asText(),
                    device.path("device").asInt(),
                    device.path("device_hex").asText(),
                    device.path("device_info").asText()));
        }
        for (JsonNode result : json.path("results")) {
            addRow(result, "out_of_place", draft);
            addRow(result, "in_place", draft);
        }
        readOutcome(json, draft);
        JsonNode ours = json.path("collbench");
        if (ours.isObject()) {
            run.tool = RunResult.COLLBENCH;
            run.toolVersion = ours.path("version").textValue();
            run.backend = ours.path("backend").textValue();
            run.memory = ours.path("memory").textValue();
            run.network = Network.find(ours.path("network").asText()).orElse(null);
            run.transport = ours.path("transport").textValue();
            if (ours.has("verdict")) {
                readVerdict(ours, run);
            }
            String algorithm =
                    json.path("results").path(0).path("experiment_name").asText();
            draft.algorithm = algorithm.isEmpty() ? draft.algorithm : algorithm;
        }
        return draft.build();
    }

    /** The layout has only "errors", where a missed floor stands too. */
    private static void readVerdict(JsonNode ours, RunResult.Builder run) {
        run.verdict = Named.find("verdict", ours.path("verdict").asText(), List.of(Verdict.values()));
        run.status = Named.find("status", ours.path("status").asText(), List.of(Status.values()));
        run.error = run.status == Status.OK ? null : run.error;
        for (JsonNode finding : ours.path("findings")) {
            run.findings.add(new Finding(
                    Named.find("finding", finding.path("kind").asText(), List.of(Finding.Kind.values())),
                    finding.path("text").asText()));
        }
    }

    private static void addRow(JsonNode result, String placement, ParsedRun draft) {
        JsonNode half = result.path(placement);
        if (!half.isObject()) {
            return;
        }
        Point.Builder row = new Point.Builder();
        row.bytes = result.path("size").asLong();
        row.count = result.path("count").asLong();
        row.type = result.path("type").asText();
        row.op = result.path("redop").asText().isBlank()
                ? "none"
                : result.path("redop").asText();
        row.root = result.path("root").asInt(-1);
        row.inPlace = placement.equals("in_place");
        row.timeUs = JsonLogs.number(half, half.has("cpu_time") ? "cpu_time" : "time");
        row.algbwGbS = JsonLogs.number(half, "alg_bw");
        row.busbwGbS = JsonLogs.number(half, "bus_bw");
        row.wrong = Cells.wholeNumber(half.path("nwrong").asText());
        JsonNode tail = result.path(placement + "_per_iter");
        row.p50Us = JsonLogs.number(tail, "p50_us");
        row.p99Us = JsonLogs.number(tail, "p99_us");
        row.maxUs = JsonLogs.number(tail, "max_us");
        draft.rows.add(row);
        if (half.has("cpu_time")) {
            NcclParameters.revise(draft.run, "cputime", 1);
        }
    }

    private static void readOutcome(JsonNode json, ParsedRun draft) {
        if (json.path("out_of_bounds").path("count").asLong() > 0) {
            draft.fail(Status.WRONG_DATA, "the summary reports values out of bounds");
        }
        json.path("errors")
                .valueStream()
                .map(JsonNode::asText)
                .filter(error -> !error.isBlank())
                .forEach(error -> draft.fail(Status.ERROR, error));
        if (json.path("average_bus_bandwidth").path("okay").asText().equals("false")) {
            draft.fail(Status.ERROR, ParsedRun.UNDER_MIN_BW);
        }
        if (!json.has("out_of_bounds")) {
            draft.fail(Status.INCOMPLETE, "the file has no summary");
        }
    }
}
