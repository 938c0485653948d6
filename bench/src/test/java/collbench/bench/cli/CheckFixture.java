package collbench.bench.cli;

import static collbench.bench.testing.InProcess.bench;

import collbench.bench.testing.MadeUp;
import collbench.bench.testing.Outcome;
import collbench.core.result.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** A history, and a folder for tonight's files. */
abstract class CheckFixture {
    @TempDir
    Path folder;

    @TempDir
    Path history;

    final Random random = new Random(3);

    /** With 0.5% of noise. */
    final RunResult.Builder quiet(int night, IntToDoubleFunction factor) {
        return MadeUp.night(night, point -> factor.applyAsDouble(point) * random.nextGaussian(1, 0.005));
    }

    final void fill(int nights, IntFunction<RunResult.Builder> run) {
        for (int night = 0; night < nights; night++) {
            MadeUp.save(run.apply(night), history.resolve(night + ".json"));
        }
    }

    final Path save(RunResult.Builder run) {
        return MadeUp.save(run, folder.resolve("run.json"));
    }

    final Outcome check(RunResult.Builder run, Object... more) {
        return bench(Stream.concat(Stream.of("check", save(run), "--history", history), Stream.of(more))
                .toArray());
    }

    final List<Path> files(String ending) throws IOException {
        try (Stream<Path> files = Files.list(history)) {
            return files.filter(file -> file.toString().endsWith(ending))
                    .sorted()
                    .toList();
        }
    }
}
