package collbench.bench.experiment.locate;

import collbench.bench.node.Topology;
import collbench.core.result.Suspect;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToDoubleFunction;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Hosts n0, n1 and so on, whose pairs take 2 us plus their bytes at 25 GB/s, times a fault's factor and normal noise.
 * As a program it counts how often {@code locate} is right about 1,024 hosts of which up to 5 are 20% slow.
 *
 * @param slowdown of a pair of ranks
 */
public record SimulatedFabric(RandomGenerator random, double noise, ToDoubleFunction<RankPair> slowdown)
        implements Fabric {
    static final List<Long> SIZES_BYTES = List.of(8L, 4L << 20);

    record Trial(boolean right, int rounds) {}

    /** The arguments are the number of trials and the ranks on each host. */
    public static void main(String[] arguments) {
        List<Trial> trials = IntStream.range(0, Integer.parseInt(arguments[0]))
                .mapToObj(seed -> largeCluster(seed, Integer.parseInt(arguments[1])))
                .toList();
        System.out.printf(
                "%d of %d right, %d of them in at most 20 rounds; rounds: %s%n",
                trials.stream().filter(Trial::right).count(),
                trials.size(),
                trials.stream()
                        .filter(trial -> trial.right && trial.rounds <= 20)
                        .count(),
                trials.stream().mapToInt(Trial::rounds).summaryStatistics());
    }

    static Trial largeCluster(int seed, int localRanks) {
        Random random = new Random(new Random(seed).nextLong());
        Set<Integer> slow = new HashSet<>(
                random.ints(0, 1024).distinct().limit(seed % 6).boxed().toList());
        Search.Result verdict = new SimulatedFabric(
                        random,
                        0.03,
                        pair -> slow.contains(pair.low() / localRanks) || slow.contains(pair.high() / localRanks)
                                ? 1.2
                                : 1)
                .search(1024, localRanks, false);
        Set<String> expected = slow.stream().map(host -> "host n" + host).collect(Collectors.toSet());
        return new Trial(titles(verdict).equals(expected), verdict.survey().rounds());
    }

    static Set<String> titles(Search.Result verdict) {
        return new TreeSet<>(verdict.suspects().stream().map(Suspect::title).toList());
    }

    Search.Result search(int hosts, int localRanks, boolean allPairs) {
        return search(hosts, localRanks, allPairs, Topology.UNKNOWN);
    }

    Search.Result search(int hosts, int localRanks, boolean allPairs, Topology topology) {
        return search(
                IntStream.range(0, hosts * localRanks)
                        .mapToObj(rank -> "n" + rank / localRanks)
                        .toList(),
                allPairs,
                topology);
    }

    Search.Result search(List<String> hostOfRank, boolean allPairs, Topology topology) {
        List<Hardware> unknown = Collections.nCopies(hostOfRank.size(), new Hardware(null, null));
        return Search.run(new Search.Plan(hostOfRank, unknown, topology, SIZES_BYTES, allPairs), this);
    }

    @Override
    public List<double[]> measure(List<RankPair> pairs) {
        BitSet ranks = new BitSet();
        for (RankPair pair : pairs) {
            ranks.set(pair.low());
            ranks.set(pair.high());
        }
        if (ranks.cardinality() != 2 * pairs.size()) {
            throw new AssertionError("a rank is in two pairs of one round");
        }
        return pairs.stream().map(pair -> timesUs(slowdown.applyAsDouble(pair))).toList();
    }

    private double[] timesUs(double factor) {
        double[] times = new double[SIZES_BYTES.size()];
        Arrays.setAll(times, size -> (2 + SIZES_BYTES.get(size) / 25e3) * factor * (1 + noise * random.nextGaussian()));
        return times;
    }
}
