package collbench.bench.results;

import collbench.core.result.Cliff;
import collbench.core.result.Method;
import collbench.core.result.PerRank;
import collbench.core.result.RunResult;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;

/** The result file. Jackson is slow to start, so a sweep that writes no file must not touch this class. */
public final class ResultJson {
    private static final ObjectMapper MAPPER = createMapper();

    private ResultJson() {}

    /** Leaves {@code out} open. */
    public static void write(RunResult run, OutputStream out) throws IOException {
        write(List.of(run), out);
    }

    /** One run as a result file, and several as an array of them. Both can be read back. */
    public static void write(List<RunResult> runs, OutputStream out) throws IOException {
        MAPPER.writeValue(out, runs.size() == 1 ? runs.getFirst() : runs);
        out.write('\n');
    }

    /** Reads and writes the result model. It is shared: copy it before changing a setting. */
    public static ObjectMapper mapper() {
        return MAPPER;
    }

    private static ObjectMapper createMapper() {
        Separators separators = Separators.createDefaultInstance()
                .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                .withObjectEmptySeparator("")
                .withArrayEmptySeparator("");
        JsonSetter.Value absentIsEmpty = JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY);
        return JsonMapper.builder()
                .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                .defaultPropertyInclusion(
                        JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.NON_NULL))
                .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
                .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
                .withConfigOverride(List.class, lists -> lists.setSetterInfo(absentIsEmpty))
                .withConfigOverride(Map.class, maps -> maps.setSetterInfo(absentIsEmpty))
                .addMixIn(PerRank.class, PerRankLayout.class)
                .addMixIn(Method.class, MethodLayout.class)
                .addMixIn(RunResult.class, RunLayout.class)
                .enable(SerializationFeature.INDENT_OUTPUT)
                .defaultPrettyPrinter(new DefaultPrettyPrinter(separators)
                        .withArrayIndenter(DefaultPrettyPrinter.NopIndenter.instance))
                .build();
    }

    /** No list says that nobody looked for cliffs, and an empty one that there are none. */
    interface RunLayout {
        @JsonSetter(nulls = Nulls.SET)
        List<Cliff> cliffs();
    }

    /** These arrays are nearly all of a large job's file, and a double's last ten digits would double it. */
    interface PerRankLayout {
        @JsonSerialize(contentUsing = SinglePrecision.class)
        List<Double> timeUs();

        @JsonSerialize(contentUsing = SinglePrecision.class)
        List<Double> p50Us();

        @JsonSerialize(contentUsing = SinglePrecision.class)
        List<Double> maxUs();
    }

    /** Left out when off: a history knows a run by a digest of its JSON, which must not change with a new release. */
    interface MethodLayout {
        @JsonInclude(JsonInclude.Include.NON_DEFAULT)
        boolean rotatingTensor();

        @JsonInclude(JsonInclude.Include.NON_DEFAULT)
        int cacheFlushInterval();
    }

    static final class SinglePrecision extends JsonSerializer<Double> {
        @Override
        public void serialize(Double value, JsonGenerator json, SerializerProvider provider) throws IOException {
            json.writeNumber(value.floatValue());
        }
    }
}
