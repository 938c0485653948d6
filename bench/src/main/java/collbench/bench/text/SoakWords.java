package collbench.bench.text;

import collbench.core.Sizes;
import collbench.core.result.Sensors;
import collbench.core.result.StallEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A soak's stalls and readings, as its findings, its console and its reports word them. */
public final class SoakWords {
    private SoakWords() {}

    /** Such as "502 ms at 2026-01-05T03:12:09.120Z, in all_reduce at 8 MiB (batch): rank 5 on gpu02 stood still". */
    public static String stall(StallEvent stall) {
        String sensors = sensors(stall.sensors());
        return time((double) stall.durationUs() / 1e6) + " at " + stall.time() + ", in " + place(stall) + ": "
                + blame(stall) + (sensors.isEmpty() ? "" : "; " + sensors);
    }

    public static String place(StallEvent stall) {
        return point(stall.collective(), stall.bytes()) + " ("
                + stall.step().name().toLowerCase(Locale.ROOT).replace('_', ' ') + ")";
    }

    public static String point(String collective, long bytes) {
        return collective + " at " + Sizes.format(bytes);
    }

    public static String blame(StallEvent stall) {
        String ranks = Words.some(stall.ranks().stream().map(String::valueOf).toList());
        boolean one = stall.lateRanks() == 1;
        String who = stall.lateRanks() > stall.ranks().size()
                ? stall.lateRanks() + " ranks, the first on " + stall.hosts().getFirst() + ","
                : (one ? "rank " : "ranks ") + ranks + " on " + Words.some(stall.hosts());
        return switch (stall.cause()) {
            case FROZEN -> who + " stood still";
            case LATE -> who + (one ? " was late" : " were late");
            case UNKNOWN ->
                "no rank stood still or was later than the rest, so suspect the fabric, a GPU or the library";
        };
    }

    /** Empty if nothing was read. */
    public static String sensors(Sensors sensors) {
        List<String> parts = new ArrayList<>();
        if (sensors.maxTemperatureC() != null) {
            parts.add(sensors.maxTemperatureC() + " C");
        }
        if (sensors.minClockMhz() != null) {
            parts.add(sensors.minClockMhz() + " MHz");
        }
        if (!sensors.throttling().isEmpty()) {
            parts.add("throttled (" + String.join(", ", sensors.throttling()) + ")");
        }
        if (!sensors.errors().isEmpty()) {
            parts.add(errors(sensors.errors()));
        }
        return String.join(", ", parts);
    }

    public static String errors(Map<String, Long> errors) {
        return Words.some(errors.entrySet().stream()
                .map(counter -> counter.getKey() + " +" + counter.getValue())
                .toList());
    }

    public static String time(double seconds) {
        if (seconds < 1) {
            return Words.plain(seconds * 1e3) + " ms";
        }
        if (seconds < 120) {
            return Words.plain(seconds) + " s";
        }
        return seconds < 7200 ? Words.plain(seconds / 60) + " min" : Words.plain(seconds / 3600) + " h";
    }
}
