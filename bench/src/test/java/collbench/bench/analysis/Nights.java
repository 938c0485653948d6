package collbench.bench.analysis;

import collbench.core.result.RunResult;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Nights of several made-up launches. */
final class Nights {
    private Nights() {}

    /** Launches again, on the sizes that the judge asks for, until it asks for none. */
    static RunSummary retested(Judge judge, RunResult.Builder first, Supplier<RunResult.Builder> launch) {
        List<RunResult> launches = new ArrayList<>(List.of(first.build()));
        while (true) {
            RunSummary night = HistoryLoader.summary(
                    RunGroup.merge(Path.of("made-up"), launches, List.of()).getFirst());
            List<Long> suspects = judge.judge(night).suspectBytes();
            if (suspects.isEmpty()) {
                return night;
            }
            RunResult.Builder retest = launch.get();
            retest.points.removeIf(point -> !suspects.contains(point.bytes()));
            retest.labels.put(RetestRules.LABEL, night.time().toString());
            launches.add(retest.build());
        }
    }
}
