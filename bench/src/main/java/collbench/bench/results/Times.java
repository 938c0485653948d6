package collbench.bench.results;

import collbench.core.BenchException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Start and end times, which put a history in order. */
final class Times {
    private static final DateTimeFormatter ISO_8601 = new DateTimeFormatterBuilder()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .optionalStart()
            .appendLiteral('T')
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .appendPattern("[XXX][XX][X]")
            .optionalEnd()
            .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
            .toFormatter(Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private Times() {}

    /** nccl-tests gives no time zone. Taking such a time as UTC keeps a cluster's runs in order wherever they are read. */
    static @Nullable String inUtc(@Nullable String text) {
        if (text == null || text.isEmpty()) {
            return null;
        }
        try {
            return ISO_8601.parse(text.replace(' ', 'T'), Instant::from).toString();
        } catch (DateTimeException e) {
            throw BenchException.badInput("the time '" + text + "' must read like 2026-03-04T05:06:07Z");
        }
    }
}
