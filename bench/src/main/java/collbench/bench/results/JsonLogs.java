package collbench.bench.results;

import collbench.bench.text.Words;
import collbench.core.BenchException;
import collbench.core.result.RunResult;
import collbench.core.result.Survey;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads JSON: our results, nccl-tests' documents and rccl-tests' records, alone, in an array or one after another. */
final class JsonLogs {
    static final int MAX_DEPTH = 100;

    /** An object is held as a tree, which takes many times its size. So it must show early that it is a result. */
    private static final int MAX_UNRECOGNISED_BYTES = 8 << 20;

    private static final ObjectMapper MAPPER = ResultJson.mapper().copy();

    static {
        MAPPER.getFactory()
                .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER.mappedFeature())
                .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS.mappedFeature())
                .setStreamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(MAX_DEPTH)
                        .build());
    }

    private final LimitedInput in;
    private final JsonParser parser;
    private final boolean inFull;

    private JsonLogs(LimitedInput in, JsonParser parser, boolean inFull) {
        this.in = in;
        this.parser = parser;
        this.inFull = inFull;
    }

    static List<RunResult> read(LimitedInput in, boolean inFull) throws IOException {
        try (JsonParser parser = MAPPER.createParser(inFull ? in : new PerRankFilter(in))) {
            return new JsonLogs(in, parser, inFull).readAll();
        }
    }

    private List<RunResult> readAll() throws IOException {
        List<RunResult> runs = new ArrayList<>();
        RcclRecords records = new RcclRecords();
        int unknown = 0;
        int firstUnknownLine = 0;
        for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
            if (token != JsonToken.START_OBJECT) {
                continue;
            }
            int line = parser.currentLocation().getLineNr();
            RunResult.Builder bulk = new RunResult.Builder();
            ObjectNode json = readObject(bulk);
            if (json.has("schema") && (json.path("schema").asInt() > 0 || json.has("points"))) {
                runs.add(ownResult(json, bulk));
            } else if (json.has("results") && (json.has("config") || json.has("collbench"))) {
                runs.add(NcclDocument.read(json));
            } else if (!records.add(json) && unknown++ == 0) {
                firstUnknownLine = line;
            }
        }
        runs.addAll(records.finish());
        if (unknown > 0 && !runs.isEmpty()) {
            RunResult.Builder first = Runs.copyOf(runs.getFirst());
            first.warnings.add("skipped " + Words.count(unknown, "JSON object")
                    + " of no known kind, the first on line " + firstUnknownLine);
            runs.set(0, first.build());
        }
        return runs;
    }

    /** Our own points and ranks are most of a file, so they go straight into {@code bulk}. */
    private ObjectNode readObject(RunResult.Builder bulk) throws IOException {
        ObjectNode json = MAPPER.createObjectNode();
        in.allow(MAX_UNRECOGNISED_BYTES, ResultFiles.NO_RESULT);
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            boolean array = parser.nextToken() == JsonToken.START_ARRAY;
            if (array && name.equals("points")) {
                in.allowAll();
                bulk.points.addAll(new PointReader(parser, inFull).readAll());
                json.putArray(name);
            } else if (array && name.equals("devices")) {
                bulk.devices.addAll(RankReader.readAll(parser));
            } else if (!inFull && name.equals("port_counters")) {
                parser.skipChildren();
            } else {
                json.set(name, parser.readValueAsTree());
            }
            if (name.equals("schema") && json.path(name).asDouble() > RunResult.SCHEMA) {
                throw BenchException.badInput("it has schema " + json.path(name)
                        + ", and this collbench reads up to schema " + RunResult.SCHEMA + "; use a newer collbench");
            }
            if (json.path("schema").isNumber() || json.has("nccl_version")) {
                in.allowAll();
            }
        }
        in.allowAll();
        return json;
    }

    private static RunResult ownResult(ObjectNode json, RunResult.Builder bulk) throws IOException {
        require(json.path("schema").asInt() >= 1, "schema");
        require(json.path("tool").isTextual(), "tool");
        require(json.path("status").isTextual(), "status");
        require(json.path("points").isArray(), "points");
        require(!json.hasNonNull("ranks") || json.path("ranks").asInt() > 0, "ranks");
        require(!json.hasNonNull("group_ranks") || json.path("group_ranks").asInt() > 0, "group_ranks");
        for (String part : List.of(
                "arguments",
                "libraries",
                "settings",
                "labels",
                "warnings",
                "skipped",
                "findings",
                "port_counters",
                "suspects",
                "stalls",
                "checks")) {
            require(json.path(part).valueStream().noneMatch(JsonNode::isNull), part);
        }
        RunResult.Builder run = Runs.copyOf(MAPPER.treeToValue(json, RunResult.class));
        run.startTime = Times.inUtc(run.startTime);
        run.points.addAll(bulk.points);
        run.devices.addAll(bulk.devices);
        require(
                run.findings.stream().allMatch(finding -> finding.kind() != null && finding.text() != null),
                "findings");
        require(run.survey == null || isSound(run.survey, run.devices.size()), "survey");
        return run.build();
    }

    private static boolean isSound(Survey survey, int ranks) {
        int sizes = survey.sizesBytes().size();
        return survey.sizesBytes().stream().allMatch(Objects::nonNull)
                && survey.pairs().stream()
                        .allMatch(pair -> pair != null
                                && pair.ranks().size() == 2
                                && pair.ranks().stream().allMatch(rank -> rank != null && rank >= 0 && rank < ranks)
                                && pair.timeUs().size() == sizes
                                && pair.slowdown().size() == sizes);
    }

    static void require(boolean sound, String field) {
        if (!sound) {
            throw BenchException.badInput("not a sound result file: '" + field + "' is missing or invalid");
        }
    }

    /** Null for a missing field, and for the texts that stand for no number. */
    static @Nullable Double number(JsonNode object, String name) {
        return Cells.number(object.path(name).asText());
    }
}
