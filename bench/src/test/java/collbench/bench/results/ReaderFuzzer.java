package collbench.bench.results;

import collbench.core.BenchException;
import collbench.core.result.Point;
import collbench.core.result.RunResult;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Jazzer's target. Any bytes must be refused with a cause, or give runs that can be compared, written and read again. */
public final class ReaderFuzzer {
    private ReaderFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        parse(input, false);
        List<RunResult> runs = parse(input, true);
        if (runs.isEmpty()) {
            return;
        }
        for (RunResult run : runs) {
            for (Point point : Runs.inCommonTerms(new Hints(null, 4).complete(run))) {
                require(
                        point.bytes() >= 0 && (point.timeUs() == null || point.timeUs() >= 0),
                        "a negative figure: " + point);
            }
        }
        ResultCsv.write(runs, OutputStream.nullOutputStream());
        ByteArrayOutputStream json = new ByteArrayOutputStream();
        ResultJson.write(runs, json);
        List<RunResult> again = ResultFiles.parse(new ByteArrayInputStream(json.toByteArray()), false);
        require(times(again).equals(times(runs)), "the export reads back with other times");
    }

    private static List<RunResult> parse(byte[] input, boolean inFull) {
        try {
            return ResultFiles.parse(new ByteArrayInputStream(input), inFull);
        } catch (BenchException | IOException refused) {
            return List.of();
        }
    }

    private static List<Double> times(List<RunResult> runs) {
        return runs.stream()
                .flatMap(run -> run.points().stream())
                .map(Point::timeUs)
                .toList();
    }

    private static void require(boolean sound, String problem) {
        if (!sound) {
            throw new AssertionError(problem);
        }
    }
}
