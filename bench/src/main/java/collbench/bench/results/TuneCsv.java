package collbench.bench.results;

import static java.util.Objects.requireNonNull;

import collbench.core.result.RunResult;
import collbench.core.result.Tuning;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Results of {@code tune} as CSV: a row for each collective and size. */
public final class TuneCsv {
    private static final String COLUMNS =
            "library ranks hosts collective bytes default_us candidate candidate_us speedup low high outcome";

    private TuneCsv() {}

    public static void write(List<RunResult> runs, OutputStream out) throws IOException {
        new RunRows<Tuning.Size>(COLUMNS, run -> requireNonNull(run.tuning()).sizes(), TuneCsv::cells).write(runs, out);
    }

    private static Stream<@Nullable Object> cells(RunResult run, Tuning.Size size) {
        Tuning tuning = requireNonNull(run.tuning());
        Optional<Tuning.Gain> gain = Optional.ofNullable(size.gain());
        return Stream.<@Nullable Object>of(
                tuning.library(),
                run.ranks(),
                tuning.hosts(),
                size.collective(),
                size.bytes(),
                size.defaultUs(),
                size.candidate(),
                gain.map(Tuning.Gain::candidateUs).orElse(null),
                gain.map(Tuning.Gain::speedup).orElse(null),
                gain.map(Tuning.Gain::low).orElse(null),
                gain.map(Tuning.Gain::high).orElse(null),
                size.outcome().name().toLowerCase(Locale.ROOT));
    }
}
