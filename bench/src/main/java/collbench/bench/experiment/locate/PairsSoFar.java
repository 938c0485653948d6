package collbench.bench.experiment.locate;

import collbench.core.result.Survey;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What a search that is cut short leaves: each pair's first times, against the median of its round, and no verdict. */
final class PairsSoFar {
    /** They are copied after each round, and all pairs of a large job are millions. */
    private static final int MOST_PAIRS = 20_000;

    private final List<Long> sizesBytes;
    private final Map<RankPair, Survey.Pair> pairs = new LinkedHashMap<>();
    private int rounds;

    PairsSoFar(List<Long> sizesBytes) {
        this.sizesBytes = sizesBytes;
    }

    Survey after(List<RankPair> round, List<double[]> timesUs) {
        rounds++;
        if (pairs.size() < MOST_PAIRS && !round.isEmpty()) {
            double[] mediansUs = IntStream.range(0, sizesBytes.size())
                    .mapToDouble(size -> PairBaseline.quantile(timesUs.stream().mapToDouble(time -> time[size]), 0.5))
                    .toArray();
            for (int i = 0; i < round.size(); i++) {
                double[] ownUs = timesUs.get(i);
                pairs.computeIfAbsent(
                        round.get(i),
                        ranks -> PairBaseline.pair(ranks, ownUs.length, size -> ownUs[size], size -> mediansUs[size]));
            }
        }
        return new Survey(sizesBytes, rounds, false, false, List.copyOf(pairs.values()));
    }
}
