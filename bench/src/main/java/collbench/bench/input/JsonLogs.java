package collbench.bench.input;

import collbench.bench.output.ResultJson;
import collbench.core.BenchException;
import collbench.core.result.RunResult;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads JSON: our results, nccl-tests' documents and rccl-tests' records, alone, in an array or one after another. */
final class JsonLogs {
    private JsonLogs() {}

    static List<RunResult> read(InputStream in) throws IOException {
        ObjectMapper mapper = ResultJson.mapper();
        List<RunResult> runs = new ArrayList<>();
        RcclRecords records = new RcclRecords();
        try (JsonParser parser = mapper.createParser(in)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token != JsonToken.START_OBJECT) {
                    continue;
                }
                ObjectNode json = mapper.readTree(parser);
                if (json.has("schema")) {
                    runs.add(ownResult(json));
                } else if (json.has("results") && json.has("config")) {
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

    private static RunResult ownResult(ObjectNode json) throws IOException {
        JsonNode schema = json.path("schema");
        if (schema.isNumber() && schema.asDouble() > RunResult.SCHEMA) {
            throw BenchException.badInput("it has schema " + schema + ", and this collbench reads up to schema "
                    + RunResult.SCHEMA + "; use a newer collbench");
        }
        require(schema.asInt() >= 1, "schema");
        require(json.path("tool").isTextual(), "tool");
        require(json.path("status").isTextual(), "status");
        require(json.path("points").isArray(), "points");
        require(!json.hasNonNull("ranks") || json.path("ranks").asInt() > 0, "ranks");
        for (JsonNode point : json.path("points")) {
            require(point.path("collective").isTextual(), "collective");
            require(point.path("bytes").asLong(-1) >= 0, "bytes");
            for (String figure : List.of("time_us", "algbw_gb_s", "busbw_gb_s")) {
                require(point.path(figure).asDouble() >= 0, figure);
            }
            // A result that a script wrote may hold no more than the documented minimum.
            ObjectNode fields = (ObjectNode) point;
            setIfAbsent(fields, "algorithm", "library");
            setIfAbsent(fields, "type", "");
            setIfAbsent(fields, "op", "none");
            if (!fields.has("root")) {
                fields.put("root", -1);
            }
        }
        for (JsonNode device : json.path("devices")) {
            require(device.isObject(), "devices");
            List.of("host", "bus_id", "device_name").forEach(name -> setIfAbsent((ObjectNode) device, name, ""));
        }
        for (String part : List.of("arguments", "libraries", "settings", "labels", "warnings", "skipped")) {
            require(json.path(part).valueStream().noneMatch(JsonNode::isNull), part);
        }
        return ResultJson.mapper().treeToValue(json, RunResult.class);
    }

    private static void setIfAbsent(ObjectNode object, String name, String value) {
        if (!object.hasNonNull(name)) {
            object.put(name, value);
        }
    }

    private static void require(boolean sound, String field) {
        if (!sound) {
            throw BenchException.badInput("not a sound result file: '" + field + "' is missing or invalid");
        }
    }

    /** Null for a missing field, and for the texts that stand for no number. */
    static @Nullable Double number(JsonNode object, String name) {
        return Draft.number(object.path(name).asText());
    }
}
