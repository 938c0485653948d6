package collbench.bench.results;

import collbench.core.BenchException;
import collbench.core.result.Point;
import collbench.core.result.RunResult;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads JSON: our results, nccl-tests' documents and rccl-tests' records, alone, in an array or one after another. */
final class JsonLogs {
    private JsonLogs() {}

    static List<RunResult> read(InputStream in, boolean inFull) throws IOException {
        List<RunResult> runs = new ArrayList<>();
        RcclRecords records = new RcclRecords();
        try (JsonParser parser = ResultJson.mapper()
                .reader()
                .with(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
                .with(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                .createParser(in)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token != JsonToken.START_OBJECT) {
                    continue;
                }
                List<Point> points = new ArrayList<>();
                ObjectNode json = readObject(parser, inFull, points);
                if (json.has("schema")) {
                    runs.add(ownResult(json, points));
                } else if (json.has("results") && (json.has("config") || json.has("collbench"))) {
                    runs.add(NcclDocument.read(json));
                } else if (json.has("busBw") && json.has("size")) {
                    records.add(json);
                }
                ResultFiles.checkSize(parser.currentLocation().getByteOffset());
            }
        }
        runs.addAll(records.finish());
        return runs;
    }

    /** Leaves an empty array in place of our own points, which go into {@code points}. */
    private static ObjectNode readObject(JsonParser parser, boolean inFull, List<Point> points) throws IOException {
        ObjectNode json = ResultJson.mapper().createObjectNode();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            if (parser.nextToken() == JsonToken.START_ARRAY && name.equals("points")) {
                points.addAll(new PointReader(parser, inFull).readAll());
                json.putArray(name);
            } else {
                json.set(name, parser.readValueAsTree());
            }
            if (name.equals("schema") && json.path(name).asDouble() > RunResult.SCHEMA) {
                throw BenchException.badInput("it has schema " + json.path(name)
                        + ", and this collbench reads up to schema " + RunResult.SCHEMA + "; use a newer collbench");
            }
        }
        return json;
    }

    private static RunResult ownResult(ObjectNode json, List<Point> points) throws IOException {
        require(json.path("schema").asInt() >= 1, "schema");
        require(json.path("tool").isTextual(), "tool");
        require(json.path("status").isTextual(), "status");
        require(json.path("points").isArray(), "points");
        require(!json.hasNonNull("ranks") || json.path("ranks").asInt() > 0, "ranks");
        for (JsonNode device : json.path("devices")) {
            require(device.isObject(), "devices");
            List.of("host", "bus_id", "device_name").forEach(name -> setIfAbsent((ObjectNode) device, name, ""));
        }
        for (String part : List.of("arguments", "libraries", "settings", "labels", "warnings", "skipped")) {
            require(json.path(part).valueStream().noneMatch(JsonNode::isNull), part);
        }
        RunResult.Builder run = Runs.copyOf(ResultJson.mapper().treeToValue(json, RunResult.class));
        run.startTime = Times.inUtc(run.startTime);
        run.points.addAll(points);
        return run.build();
    }

    private static void setIfAbsent(ObjectNode object, String name, String value) {
        if (!object.hasNonNull(name)) {
            object.put(name, value);
        }
    }

    static void require(boolean sound, String field) {
        if (!sound) {
            throw BenchException.badInput("not a sound result file: '" + field + "' is missing or invalid");
        }
    }

    /** Null for a missing field, and for the texts that stand for no number. */
    static @Nullable Double number(JsonNode object, String name) {
        return ParsedRun.number(object.path(name).asText());
    }
}
