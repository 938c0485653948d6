package collbench.bench.results;

import collbench.core.result.RankInfo;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Reads the ranks of a result file token by token, for the same reason as {@link PointReader}. */
final class RankReader {
    private static final RankInfo NONE = new RankInfo(0, 0, 0, "", 0, "", "");

    private RankReader() {}

    /** The parser stands on the start of the array. */
    static List<RankInfo> readAll(JsonParser parser) throws IOException {
        List<RankInfo> ranks = new ArrayList<>();
        while (parser.nextToken() == JsonToken.START_OBJECT) {
            ranks.add(read(parser, ranks.isEmpty() ? NONE : ranks.getLast()));
        }
        JsonLogs.require(parser.currentToken() == JsonToken.END_ARRAY, "devices");
        return ranks;
    }

    private static RankInfo read(JsonParser parser, RankInfo previous) throws IOException {
        int rank = 0;
        int group = 0;
        long pid = 0;
        String host = "";
        int device = 0;
        String busId = "";
        String deviceName = "";
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            parser.nextToken();
            switch (name) {
                case "rank" -> rank = parser.getValueAsInt();
                case "group" -> group = parser.getValueAsInt();
                case "pid" -> pid = parser.getValueAsLong();
                case "host" -> host = text(parser, previous.host());
                case "device" -> device = parser.getValueAsInt();
                case "bus_id" -> busId = text(parser, previous.busId());
                case "device_name" -> deviceName = text(parser, previous.deviceName());
                default -> {}
            }
            parser.skipChildren();
        }
        return new RankInfo(rank, group, pid, host, device, busId, deviceName);
    }

    /** Neighbours share equal text, since a history keeps the ranks of every night. */
    private static String text(JsonParser parser, String previous) throws IOException {
        String text = parser.getValueAsString("");
        return text.equals(previous) ? previous : text;
    }
}
