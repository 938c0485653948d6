package collbench.bench.results;

import static java.nio.charset.StandardCharsets.UTF_8;

import collbench.core.result.Groups;
import collbench.core.result.Point;
import collbench.core.result.RunResult;
import collbench.core.result.Tail;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Base64;
import java.util.zip.DataFormatException;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogWriter;

/** The tails as an HdrHistogram log: one histogram of nanoseconds per point, tagged with the point. */
public final class HistogramLog {
    private static final double NANOS_PER_MICRO = 1e3;

    private HistogramLog() {}

    public static void write(RunResult run, OutputStream out) throws IOException {
        // The log writer prints through a PrintStream, which would hide a full disk.
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        HistogramLogWriter log = new HistogramLogWriter(new PrintStream(text, true, UTF_8));
        log.outputLogFormatVersion();
        log.outputComment("Values are nanoseconds and Interval_Max is microseconds; intervals count the points.");
        if (run.verdict() != null) {
            log.outputComment("Verdict: " + run.verdict().label());
        }
        if (run.startTime() != null) {
            log.outputStartTime(Instant.parse(run.startTime()).toEpochMilli());
        }
        log.outputLegend();
        int interval = 0;
        for (Point point : run.points()) {
            if (point.tail() != null) {
                Histogram histogram = decode(point.tail());
                histogram.setTag(tag(point));
                log.outputIntervalHistogram(interval, interval + 1, histogram, NANOS_PER_MICRO);
                interval++;
            }
        }
        text.writeTo(out);
    }

    private static Histogram decode(Tail tail) throws IOException {
        try {
            return Histogram.decodeFromCompressedByteBuffer(
                    ByteBuffer.wrap(Base64.getDecoder().decode(tail.histogram())), 0);
        } catch (DataFormatException e) {
            throw new IOException("a point's histogram is damaged", e);
        }
    }

    /** Rows of a replay can differ in their groups alone. */
    private static String tag(Point point) {
        Groups groups = point.groups();
        return String.join(
                        "/",
                        point.collective(),
                        point.algorithm(),
                        point.type(),
                        point.op(),
                        Integer.toString(point.root()),
                        Long.toString(point.bytes()),
                        point.inPlace() ? "in_place" : "out_of_place")
                + (groups == null ? "" : "/" + groups.size() + "/" + groups.stride());
    }
}
