package collbench.bench.results;

import collbench.core.result.Batches;
import collbench.core.result.Groups;
import collbench.core.result.LibraryChoice;
import collbench.core.result.PerRank;
import collbench.core.result.Point;
import collbench.core.result.Tail;
import collbench.core.result.WrongElement;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the points of a result file token by token. They are nearly all of a history, and binding them through a tree
 * took most of a check's time. A result that a script wrote may hold no more than the documented minimum.
 */
final class PointReader {
    private final JsonParser parser;
    private final boolean inFull;

    /** Unless {@code inFull}, histograms and per-rank figures are passed over, and of the batches all but their mean. */
    PointReader(JsonParser parser, boolean inFull) {
        this.parser = parser;
        this.inFull = inFull;
    }

    /** The parser stands on the start of the array. */
    List<Point> readAll() throws IOException {
        List<Point> points = new ArrayList<>();
        while (parser.nextToken() == JsonToken.START_OBJECT) {
            points.add(read());
        }
        JsonLogs.require(parser.currentToken() == JsonToken.END_ARRAY, "points");
        return points;
    }

    private Point read() throws IOException {
        Point.Builder row = new Point.Builder();
        row.bytes = -1;
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            if (parser.nextToken() == JsonToken.VALUE_NULL) {
                continue;
            }
            switch (name) {
                case "collective" -> row.collective = parser.getText();
                case "algorithm" -> row.algorithm = parser.getText();
                case "type" -> row.type = parser.getText();
                case "op" -> row.op = parser.getText();
                case "root" -> row.root = parser.getIntValue();
                case "bytes" -> row.bytes = parser.getLongValue();
                case "count" -> row.count = parser.getLongValue();
                case "bytes_per_rank" -> row.bytesPerRank = parser.getLongValue();
                case "in_place" -> row.inPlace = parser.getBooleanValue();
                case "time_us" -> row.timeUs = figure(name);
                case "algbw_gb_s" -> row.algbwGbS = figure(name);
                case "busbw_gb_s" -> row.busbwGbS = figure(name);
                case "wrong" -> row.wrong = parser.getLongValue();
                case "p50_us" -> row.p50Us = figure(name);
                case "p99_us" -> row.p99Us = figure(name);
                case "p999_us" -> row.p999Us = figure(name);
                case "max_us" -> row.maxUs = figure(name);
                case "note" -> row.note = parser.getText();
                case "first_wrong" -> row.firstWrong = detail(WrongElement.class);
                case "batches" -> row.batches = inFull ? detail(Batches.class) : meanBatch();
                case "tail" -> row.tail = detail(Tail.class);
                case "per_rank" -> row.perRank = detail(PerRank.class);
                case "library_choice" -> row.libraryChoice = libraryChoice();
                case "calls" -> row.calls = parser.readValueAs(Long.class);
                case "groups" -> row.groups = parser.readValueAs(Groups.class);
                default -> {}
            }
            parser.skipChildren();
        }
        JsonLogs.require(!row.collective.isEmpty(), "collective");
        JsonLogs.require(row.bytes >= 0, "bytes");
        return row.build();
    }

    private @Nullable Double figure(String name) throws IOException {
        if (!parser.currentToken().isNumeric()) {
            // JSON has no number for these, so Jackson writes them as text.
            JsonLogs.require(parser.getText().matches("NaN|Infinity"), name);
            return null;
        }
        double value = parser.getDoubleValue();
        JsonLogs.require(value >= 0 || Double.isNaN(value), name);
        return Double.isFinite(value) ? (Double) value : null;
    }

    private <T> @Nullable T detail(Class<T> type) throws IOException {
        return inFull ? parser.readValueAs(type) : null;
    }

    private LibraryChoice libraryChoice() throws IOException {
        JsonLogs.require(parser.isExpectedStartObjectToken(), "library_choice");
        String algorithm = "";
        String protocol = "";
        Integer channels = null;
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            parser.nextToken();
            switch (name) {
                case "algorithm" -> algorithm = parser.getValueAsString("");
                case "protocol" -> protocol = parser.getValueAsString("");
                case "channels" -> channels = parser.currentToken().isNumeric() ? (Integer) parser.getIntValue() : null;
                default -> {}
            }
            parser.skipChildren();
        }
        JsonLogs.require(!algorithm.isEmpty(), "library_choice");
        return new LibraryChoice(algorithm, protocol, channels);
    }

    private Batches meanBatch() throws IOException {
        JsonLogs.require(parser.isExpectedStartObjectToken(), "batches");
        double meanUs = 0;
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            parser.nextToken();
            meanUs = name.equals("mean_us") ? parser.getValueAsDouble() : meanUs;
            parser.skipChildren();
        }
        return new Batches(0, 0, 0, null, null, false, meanUs, 0);
    }
}
