package collbench.bench.results;

import collbench.core.BenchException;
import collbench.core.result.Point;
import collbench.core.result.RunResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the user says about logs that do not say it themselves. A log's own word always stands. */
public record Hints(@Nullable String collective, @Nullable Integer ranks) {
    public static final Hints NONE = new Hints(null, null);

    RunResult complete(RunResult run) {
        boolean lacksRanks = run.ranks() == null && ranks != null;
        if (!lacksRanks && !Runs.lacksCollective(run)) {
            return run;
        }
        RunResult.Builder copy = Runs.copyOf(run);
        if (lacksRanks) {
            copy.ranks = ranks;
        }
        if (Runs.lacksCollective(run)) {
            String name = choose(Inference.candidates(run.points(), Runs.groupRanks(copy.build())));
            copy.points.replaceAll(point -> {
                Point.Builder named = new Point.Builder(point);
                named.collective = name;
                return named.build();
            });
        }
        return copy.build();
    }

    private String choose(List<String> candidates) {
        if (collective == null) {
            return candidates.size() == 1 ? candidates.getFirst() : Runs.UNKNOWN;
        }
        if (!candidates.isEmpty() && !candidates.contains(collective)) {
            throw BenchException.badInput(
                    "its table fits " + String.join(" or ", candidates) + ", and not --collective " + collective);
        }
        return collective;
    }
}
