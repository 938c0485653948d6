package collbench.bench.analysis;

import collbench.bench.results.ResultJson;
import collbench.bench.testing.Launch;
import collbench.bench.testing.MadeUp;
import collbench.bench.testing.Outcome;
import collbench.core.result.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Random;

/** Times {@code check} and {@code report} on long histories: LongHistory FOLDER NIGHTS... */
public final class LongHistory {
    private LongHistory() {}

    public static void main(String[] arguments) throws IOException {
        Path history = Files.createDirectories(Path.of(arguments[0], "history"));
        Random random = new Random(1);
        int written = 0;
        for (String count : Arrays.copyOfRange(arguments, 1, arguments.length)) {
            for (int nights = Integer.parseInt(count); written < nights; written++) {
                Files.write(
                        history.resolve(written + ".json"),
                        ResultJson.mapper()
                                .writeValueAsBytes(night(written, random).build()));
            }
            Path run = MadeUp.save(night(written, random), history.resolveSibling("run.json"));
            System.out.printf(
                    Locale.ROOT,
                    "%d nights of %d KiB: check %.1f s, report %.1f s%n",
                    written,
                    Files.size(run) >> 10,
                    seconds(Launch.bench("check", run, "--history", history)),
                    seconds(Launch.bench("report", run, history, "--output", history.resolveSibling("report.html"))));
        }
    }

    private static RunResult.Builder night(int night, Random random) {
        double shared = random.nextGaussian(1, 0.01);
        RunResult.Builder run = MadeUp.night(night, _ -> shared * random.nextGaussian(1, 0.02));
        run.points.replaceAll(point -> MadeUp.detailed(
                point, random.nextDouble(1.4, 1.6), random.nextDouble(1, 1.05), random.nextDouble(2, 4)));
        return run;
    }

    private static double seconds(Launch launch) {
        long startNs = System.nanoTime();
        Outcome outcome = launch.run();
        if (outcome.exit() > 1) {
            throw new IllegalStateException(outcome.err());
        }
        return (System.nanoTime() - startNs) / 1e9;
    }
}
