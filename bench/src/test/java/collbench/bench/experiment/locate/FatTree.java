package collbench.bench.experiment.locate;

import collbench.bench.node.Topology;
import collbench.core.result.Suspect;
import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * Simulated hosts with 8 rails, on leaves of which eight make a pod. Every time has 3% noise. A fault adds 20 to 50% to the
 * time of the pairs that use its part, and a pair is as slow as its slowest part, so one fault may hide another.
 *
 * <p>As a program it counts how often {@code locate} names exactly the faulty parts of 1,024 hosts. The arguments are the
 * number of faulty fabrics, that of sound ones, and any of {@code --all-pairs} and {@code --no-topology}.
 */
public record FatTree(int hosts, int hostsPerLeaf, boolean withTopology, boolean allPairs) {
    static final int RAILS = 8;

    enum Kind {
        GPU,
        PORT,
        HOST,
        RAIL,
        UPLINK,
        UPLINK_OF_ONE_RAIL,
        LINK
    }

    /** What a suspect must say to be right. */
    record Answer(Suspect.Kind kind, List<Integer> ranks) {}

    record Fault(Kind kind, Answer answer, Predicate<RankPair> slows, double factor) {}

    record Trial(List<Fault> faults, Search.Result result) {
        boolean right() {
            return answers().size() == faults.size() && missed().isEmpty();
        }

        List<Fault> missed() {
            return faults.stream()
                    .filter(fault -> !answers().contains(fault.answer))
                    .toList();
        }

        List<Answer> answers() {
            return result.suspects().stream()
                    .map(suspect -> new Answer(
                            suspect.kind(),
                            // A host is right even if another fault hides one of its ranks.
                            suspect.kind() == Suspect.Kind.HOST
                                    ? List.of(suspect.ranks().getFirst() / RAILS * RAILS)
                                    : suspect.ranks()))
                    .toList();
        }
    }

    public static void main(String[] arguments) {
        List<String> flags = List.of(arguments);
        FatTree tree = new FatTree(1024, 32, !flags.contains("--no-topology"), flags.contains("--all-pairs"));
        for (int sound = 0; sound <= 1; sound++) {
            IntSummaryStatistics rounds = new IntSummaryStatistics();
            int right = 0;
            int butForLinks = 0;
            for (int seed = 0; seed < Integer.parseInt(arguments[sound]); seed++) {
                Trial trial = tree.trial(2L * seed + sound, sound == 1 ? 0 : 1 + seed % 3);
                rounds.accept(trial.result.survey().rounds());
                List<Fault> missed = trial.missed();
                if (trial.right()) {
                    right++;
                } else if (missed.stream().allMatch(fault -> fault.kind == Kind.LINK)
                        && trial.answers().size() + missed.size() == trial.faults.size()) {
                    butForLinks++;
                } else {
                    System.out.printf(
                            "trial %d: of %s, missed %s; blamed %s%n",
                            seed, describe(trial.faults), describe(missed), SimulatedFabric.titles(trial.result));
                }
            }
            System.out.printf(
                    "%s fabrics: %d of %d exactly right, %d more but for a single link; %d to %d rounds, %.0f on average%n",
                    sound == 1 ? "sound" : "faulty",
                    right,
                    rounds.getCount(),
                    butForLinks,
                    rounds.getMin(),
                    rounds.getMax(),
                    rounds.getAverage());
        }
    }

    Trial trial(long seed, int faultCount) {
        RandomGenerator random = new SplittableRandom(seed);
        List<Fault> faults = new ArrayList<>();
        while (faults.size() < faultCount) {
            Fault fault = fault(Kind.values()[random.nextInt(Kind.values().length)], random);
            if (faults.stream().noneMatch(other -> other.answer.equals(fault.answer))) {
                faults.add(fault);
            }
        }
        return trial(faults, random);
    }

    Trial trial(List<Fault> faults, RandomGenerator random) {
        SimulatedFabric fabric = new SimulatedFabric(random, 0.03, pair -> {
            double factor = 1;
            for (Fault fault : faults) {
                factor = fault.slows.test(pair) ? Math.max(factor, fault.factor) : factor;
            }
            return factor * (pair.low() / RAILS == pair.high() / RAILS ? 0.1 : 1);
        });
        return new Trial(faults, fabric.search(hosts, RAILS, allPairs, withTopology ? topology() : Topology.UNKNOWN));
    }

    Fault fault(Kind kind, RandomGenerator random) {
        int host = random.nextInt(hosts);
        int rail = random.nextInt(RAILS);
        int rank = host * RAILS + rail;
        int peer = (host + 1 + random.nextInt(hosts - 1)) % hosts * RAILS + rail;
        // Every fourth uplink is that of a pod, if there are enough pods to tell.
        int span = RAILS * hostsPerLeaf * (random.nextInt(4) == 0 && hosts > 16 * hostsPerLeaf ? 8 : 1);
        double factor = random.nextDouble(1.2, 1.5);
        IntPredicate behind = switch (kind) {
            case GPU, PORT -> any -> any == rank;
            case HOST -> any -> any / RAILS == host;
            case RAIL -> any -> any % RAILS == rail;
            case UPLINK -> any -> any / span == rank / span;
            case UPLINK_OF_ONE_RAIL -> any -> any / span == rank / span && any % RAILS == rail;
            case LINK -> any -> any == rank || any == peer;
        };
        Predicate<RankPair> crosses = pair -> behind.test(pair.low()) != behind.test(pair.high());
        Predicate<RankPair> inside = pair -> behind.test(pair.low()) && behind.test(pair.high());
        Predicate<RankPair> onNetwork = pair -> pair.low() / RAILS != pair.high() / RAILS;
        List<Integer> ranks =
                IntStream.range(0, hosts * RAILS).filter(behind).boxed().toList();
        Answer answer = switch (kind) {
            case GPU -> new Answer(Suspect.Kind.RANK, ranks);
            case PORT -> new Answer(Suspect.Kind.PORT, ranks);
            case HOST -> new Answer(Suspect.Kind.HOST, ranks.subList(0, 1));
            case RAIL -> new Answer(Suspect.Kind.RAIL, ranks);
            case UPLINK, UPLINK_OF_ONE_RAIL -> new Answer(Suspect.Kind.SWITCH, ranks);
            case LINK -> new Answer(Suspect.Kind.LINK, ranks);
        };
        Predicate<RankPair> slows = switch (kind) {
            case GPU -> crosses;
            case RAIL, LINK -> inside;
            default -> onNetwork.and(crosses);
        };
        return new Fault(kind, answer, slows, factor);
    }

    Topology topology() {
        Map<String, List<String>> switches = new LinkedHashMap<>();
        IntStream.range(0, hosts)
                .forEach(host -> switches.put(
                        "n" + host, List.of("leaf" + host / hostsPerLeaf, "pod" + host / hostsPerLeaf / 8, "core")));
        return new Topology("a fat tree", switches);
    }

    private static List<String> describe(List<Fault> faults) {
        return faults.stream()
                .map(fault -> "%s of %d ranks from %d at %.2f"
                        .formatted(fault.kind, fault.answer.ranks.size(), fault.answer.ranks.getFirst(), fault.factor))
                .toList();
    }
}
