package collbench.bench.experiment.locate;

import static java.util.Objects.requireNonNull;

import collbench.bench.analysis.Robust;
import collbench.bench.results.Hints;
import collbench.bench.results.ResultFiles;
import collbench.bench.text.SurveyWords;
import collbench.bench.text.Words;
import collbench.core.BenchException;
import collbench.core.Sizes;
import collbench.core.result.RankInfo;
import collbench.core.result.RunResult;
import collbench.core.result.Status;
import collbench.core.result.Survey;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code --baseline}: a result of {@code locate} whose typical times show what has slowed on all hosts alike. */
record EarlierRun(Path file, RunResult run) {

    /** Refuses one that cannot be compared with {@code now}, of which only the set-up is needed. */
    static EarlierRun read(Path file, RunResult now) {
        List<RunResult> runs = ResultFiles.read(file, Hints.NONE);
        EarlierRun earlier = new EarlierRun(file, runs.getFirst());
        if (runs.size() > 1 || earlier.run.survey() == null || earlier.run.status() != Status.OK) {
            throw earlier.refusal(
                    "it is not the result of one finished locate; save one with locate --output FILE.json");
        }
        if (!earlier.isWhole()) {
            throw earlier.refusal("its survey is damaged");
        }
        if (!setUp(earlier.run).equals(setUp(now))) {
            throw earlier.refusal("it was measured with " + setUp(earlier.run) + ", but this job has " + setUp(now));
        }
        return earlier;
    }

    List<Long> sizesBytes() {
        return survey().sizesBytes();
    }

    void requireSize(long bytes) {
        if (!sizesBytes().contains(bytes)) {
            throw refusal("it has no times at " + Sizes.format(bytes) + "; leave out -b and -e to measure its sizes");
        }
    }

    /** Today's survey, with the earlier time at each level that has one. */
    Survey beside(Survey now) {
        List<Survey.Level> levels = now.levels().stream()
                .map(level -> typicalUs(level).map(level::against).orElse(level))
                .toList();
        return new Survey(
                now.sizesBytes(), now.rounds(), now.allPairs(), now.judged(), now.pairs(), now.topology(), levels);
    }

    /** A finding for the network, and one for the hosts' insides, if the typical pair there has slowed. */
    List<String> slowdowns(Survey compared, RunResult now) {
        String cause = Objects.equals(run.transport(), now.transport())
                ? ""
                : "; it ran over " + run.transport() + ", and this job over " + now.transport();
        // The levels rise in size, so the largest that is slow stays.
        Map<String, String> byPlace = new LinkedHashMap<>();
        compared.levels().stream()
                .filter(Survey.Level::slowerThanBaseline)
                .forEach(level -> byPlace.put(
                        level.where(),
                        "all pairs " + level.where() + ": "
                                + SurveyWords.slower(
                                        level.typicalUs(),
                                        requireNonNull(level.baselineUs()),
                                        "the baseline's time",
                                        level.bytes(),
                                        level.bytes() == compared.sizesBytes().getFirst())
                                + "; the baseline is " + file + cause));
        return List.copyOf(byPlace.values());
    }

    /** From the pairs, which every release has stored. A pair's time over its slowdown is that of its like. */
    private Optional<Double> typicalUs(Survey.Level level) {
        int size = sizesBytes().indexOf(level.bytes());
        boolean within = !level.where().equals(NetworkSurvey.WHERE);
        double[] timesUs = survey().pairs().stream()
                .filter(pair -> size >= 0
                        && host(pair.ranks().getFirst())
                                        .equals(host(pair.ranks().getLast()))
                                == within)
                .mapToDouble(pair -> pair.timeUs().get(size) / pair.slowdown().get(size))
                .toArray();
        return timesUs.length == 0 ? Optional.empty() : Optional.of(Robust.median(timesUs));
    }

    private boolean isWhole() {
        return !sizesBytes().isEmpty()
                && !survey().pairs().isEmpty()
                && survey().pairs().stream()
                        .flatMap(pair -> Stream.concat(pair.timeUs().stream(), pair.slowdown().stream()))
                        .allMatch(value -> value != null && value > 0);
    }

    /** What sets the times by design. The hosts may be others, and a change of transport is what is looked for. */
    private static String setUp(RunResult run) {
        Map<String, Long> ranksOfHost =
                run.devices().stream().collect(Collectors.groupingBy(RankInfo::host, Collectors.counting()));
        return run.backend() + ", " + run.memory() + " memory and "
                + Words.count(Collections.min(ranksOfHost.values()), "rank")
                + (ranksOfHost.size() == 1 ? " on one host" : " a host");
    }

    private String host(int rank) {
        return run.devices().get(rank).host();
    }

    private Survey survey() {
        return requireNonNull(run.survey());
    }

    private BenchException refusal(String cause) {
        return BenchException.badInput("--baseline " + file + ": " + cause);
    }
}
