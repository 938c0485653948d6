package collbench.bench.analysis;

import collbench.bench.testing.MadeUp;
import collbench.core.result.RunResult;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Seeded comparisons of made-up launches. {@code main} prints the rates that the manual states. */
public final class ComparisonTrials {
    /** What multiplies each point of one launch. */
    interface Noise {
        IntToDoubleFunction ofLaunch(Random random);
    }

    static final IntToDoubleFunction SAME = _ -> 1;
    static final IntToDoubleFunction THREE_SIZES = point -> point >= 10 && point < 13 ? 1.1 : 1;

    static final Noise EACH_POINT = random -> _ -> Math.exp(0.02 * random.nextGaussian());
    static final Noise WHOLE_LAUNCH = random -> {
        double factor = Math.exp(0.02 * random.nextGaussian());
        return _ -> factor;
    };
    static final Noise BOTH = random -> {
        double factor = Math.exp(0.02 / Math.sqrt(2) * random.nextGaussian());
        return _ -> factor * Math.exp(0.02 / Math.sqrt(2) * random.nextGaussian());
    };
    /** The small sizes of half the launches take three times as long. */
    static final Noise JUMPS = random -> {
        double factor = random.nextBoolean() ? 3 : 1;
        return point -> (point % MadeUp.SIZES < 12 ? factor : 1) * Math.exp(0.02 * random.nextGaussian());
    };

    private ComparisonTrials() {}

    public static void main(String[] arguments) {
        int trials = arguments.length > 0 ? Integer.parseInt(arguments[0]) : 1000;
        Map<String, Noise> noises = new LinkedHashMap<>();
        noises.put("2% at each point", EACH_POINT);
        noises.put("2% for a whole launch", WHOLE_LAUNCH);
        noises.put("2%, half of each", BOTH);
        noises.put("launches jump 3 times", JUMPS);
        System.out.printf(
                "of %d trials%n%-24s %8s %14s %20s%n",
                trials, "noise", "launches", "false winner", "10% on 3 sizes found");
        noises.forEach((name, noise) -> {
            for (int launches : new int[] {2, 3, 5, 7}) {
                System.out.printf(
                        "%-24s %8d %14d %20d%n",
                        name,
                        launches,
                        count(
                                trials,
                                random -> !groups(launches, noise, SAME, random)
                                        .gaps()
                                        .isEmpty()),
                        count(trials, random -> findsThreeSizes(groups(launches, noise, THREE_SIZES, random))));
            }
        });
        System.out.printf("%n%-24s %8s %14s %20s%n", "noise", "nodes", "one named", "30% on 3 sizes found");
        IntToDoubleFunction slow = point -> Math.pow(THREE_SIZES.applyAsDouble(point), Math.log(1.3) / Math.log(1.1));
        noises.remove("launches jump 3 times");
        noises.forEach((name, noise) -> {
            for (int nodes : new int[] {3, 4, 8, 64}) {
                System.out.printf(
                        "%-24s %8d %14d %20d%n",
                        name,
                        nodes,
                        count(
                                trials,
                                random -> !fleet(nodes, noise, SAME, random)
                                        .gaps()
                                        .isEmpty()),
                        count(trials, random -> findsThreeSizes(fleet(nodes, noise, slow, random))));
            }
        });
    }

    static long count(int trials, Predicate<Random> trial) {
        Random random = new Random(12);
        return IntStream.range(0, trials).filter(_ -> trial.test(random)).count();
    }

    static boolean findsThreeSizes(Comparison comparison) {
        return comparison.gaps().stream()
                .anyMatch(gap -> gap.slower().files().contains(Path.of("b0"))
                        && gap.series().collective().equals("all_reduce")
                        && gap.covers(MadeUp.bytes(11)));
    }

    /** Group b's times are multiplied by {@code change}. */
    static Comparison groups(int launches, Noise noise, IntToDoubleFunction change, Random random) {
        return new Comparison(Grouping.given(List.of(
                new Side("a", launches("a", launches, 0, noise, SAME, random)),
                new Side("b", launches("b", launches, 0, noise, change, random)))));
    }

    /** One node's times are multiplied by {@code change}. */
    static Comparison fleet(int nodes, Noise noise, IntToDoubleFunction change, Random random) {
        List<RunGroup> launches = new ArrayList<>(launches("a", nodes - 1, 2, noise, SAME, random));
        launches.addAll(launches("b", 1, 0, noise, change, random));
        return new Comparison(Grouping.of(launches));
    }

    private static List<RunGroup> launches(
            String name, int count, int hostStep, Noise noise, IntToDoubleFunction change, Random random) {
        List<RunGroup> launches = new ArrayList<>();
        for (int launch = 0; launch < count; launch++) {
            IntToDoubleFunction scatter = noise.ofLaunch(random);
            RunResult run = MadeUp.night(
                            hostStep * (launch + 1),
                            point -> scatter.applyAsDouble(point) * change.applyAsDouble(point))
                    .build();
            launches.addAll(Side.launchesIn(Path.of(name + launch), List.of(run)));
        }
        return launches;
    }
}
