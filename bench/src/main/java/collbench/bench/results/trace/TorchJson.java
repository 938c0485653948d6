package collbench.bench.results.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import collbench.bench.results.LimitedInput;
import collbench.bench.results.ResultFiles;
import collbench.core.Sizes;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Writer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntPredicate;

/** Streams a profiler's trace, or a flight recorder's dump as JSON. It holds one event at a time. */
final class TorchJson {
    private static final int MAX_VALUE_BYTES = 16 << 20;
    private static final String TOO_LARGE = "a JSON value is larger than the limit of " + Sizes.format(MAX_VALUE_BYTES);
    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

    /** Kineto writes its JSON by hand, and does not escape the names of Python's files and functions. */
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(
                    JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS,
                    JsonReadFeature.ALLOW_BACKSLASH_ESCAPING_ANY_CHARACTER,
                    JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS,
                    JsonReadFeature.ALLOW_TRAILING_COMMA)
            .build();

    private final ProfilerTrace profiler = new ProfilerTrace();
    private final FlightRecorder recorder = new FlightRecorder();
    private final LimitedInput in;
    private final JsonParser parser;
    private boolean skipped;

    TorchJson(LimitedInput in) throws IOException {
        this.in = in;
        if (Arrays.equals(in.peek(BYTE_ORDER_MARK.length), BYTE_ORDER_MARK)) {
            in.skipNBytes(BYTE_ORDER_MARK.length);
        }
        // Those names need not be UTF-8 either, which a reader bears and Jackson's own decoder does not.
        this.parser = MAPPER.createParser(new InputStreamReader(in, UTF_8));
    }

    /** @param unwanted the ranks whose profiler traces need not be read past their number */
    Optional<RankTrace> read(String file, IntPredicate unwanted, List<String> warnings) throws IOException {
        try {
            document(unwanted);
        } catch (JsonProcessingException e) {
            boolean cut = e.getOriginalMessage().contains("end-of-input") || atEnd();
            if (!cut && finish(file).isEmpty()) {
                throw e;
            }
            warnings.add(cut ? TraceFile.CUT_SHORT : ResultFiles.reason(e) + "; only the calls before that were read");
        }
        return finish(file);
    }

    boolean skipped() {
        return skipped;
    }

    private boolean atEnd() throws IOException {
        return parser.releaseBuffered(Writer.nullWriter()) <= 0 && in.read() < 0;
    }

    private Optional<RankTrace> finish(String file) {
        return profiler.finish(file).or(() -> recorder.finish(file));
    }

    private void document(IntPredicate unwanted) throws IOException {
        if (parser.nextToken() == JsonToken.START_ARRAY) {
            events();
            return;
        }
        while (!skipped && parser.nextToken() == JsonToken.FIELD_NAME) {
            String field = parser.currentName();
            boolean array = parser.nextToken() == JsonToken.START_ARRAY;
            if (array && field.equals("traceEvents")) {
                events();
            } else if (array && field.equals("entries")) {
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    recorder.entry(object());
                }
            } else if (field.equals("pg_config")) {
                recorder.groups(object());
            } else if (field.equals("distributedInfo")) {
                profiler.distributedInfo(object());
                skipped = unwanted.test(profiler.rank());
            } else {
                parser.skipChildren();
            }
        }
    }

    private void events() throws IOException {
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            if (parser.currentToken() == JsonToken.START_OBJECT) {
                event();
            } else {
                parser.skipChildren();
            }
        }
    }

    private void event() throws IOException {
        String category = "";
        String name = "";
        Map<?, ?> args = Map.of();
        while (parser.nextToken() == JsonToken.FIELD_NAME) {
            String field = parser.currentName();
            boolean text = parser.nextToken() == JsonToken.VALUE_STRING;
            if (text && field.equals("cat")) {
                category = parser.getText();
            } else if (text && field.equals("name")) {
                name = parser.getText();
            } else if (field.equals("args") && (name.isEmpty() || ProfilerTrace.mayBeCall(name))) {
                args = object();
            } else {
                parser.skipChildren();
            }
        }
        if (ProfilerTrace.mayBeCall(name)) {
            profiler.event(category, name, args);
        }
    }

    private Map<?, ?> object() throws IOException {
        in.allow(MAX_VALUE_BYTES, TOO_LARGE);
        Map<?, ?> object = Values.map(parser.readValueAs(Object.class));
        in.allowAll();
        return object;
    }
}
