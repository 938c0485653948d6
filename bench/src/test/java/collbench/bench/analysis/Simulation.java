package collbench.bench.analysis;

import collbench.bench.testing.MadeUp;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.IntToDoubleFunction;

/** The seeded simulation behind the figures in docs/performance.md. Its argument is the number of histories. */
public final class Simulation {
    private static final int POINTS = 2 * MadeUp.SIZES;
    private static final int HISTORY_NIGHTS = 20;
    private static final int QUIET_NIGHTS = 10;
    private static final double SHARED_NOISE = 0.01;
    private static final double OUTLIER_CHANCE = 0.05;
    private static final double CREEP_PER_NIGHT = 1.005;

    /** The last night on which a creep is still under 10%. */
    private static final int CREEP_NIGHTS = 19;

    enum Scenario {
        NORMAL,
        /** Student's t with 4 degrees of freedom, scaled to 15% at the smallest size and 1% at the largest. */
        HEAVY_TAILS,
        /** The same noises, in no order. */
        HEAVY_TAILS_SHUFFLED
    }

    static final String FALSE_ALARM = "false alarm";
    static final String THREE_SIZES = "10% on 3 adjacent sizes";
    static final String ONE_SIZE = "30% on one size";
    static final String CREEP = "creep of all sizes";

    private final Scenario scenario;
    private final Random random;
    private final List<Double> noises = new ArrayList<>();
    private final Map<String, int[]> counts = new LinkedHashMap<>();

    private Simulation(Scenario scenario, long seed) {
        this.scenario = scenario;
        random = new Random(seed);
        for (int point = 0; point < POINTS; point++) {
            noises.add(scenario == Scenario.NORMAL ? 0.02 : 0.15 - 0.14 * (point % MadeUp.SIZES) / (MadeUp.SIZES - 1));
        }
    }

    public static void main(String[] arguments) {
        int histories = Integer.parseInt(arguments[0]);
        long seed = arguments.length > 1 ? Long.parseLong(arguments[1]) : 1;
        for (Scenario scenario : Scenario.values()) {
            System.out.println(scenario + ", " + histories + " histories, seed " + seed);
            rates(scenario, histories, seed)
                    .forEach((name, rate) -> System.out.printf(Locale.ROOT, "  %-32s %6.2f%%%n", name, 100 * rate));
        }
    }

    /** For each kind of night, the share that got the verdict in question. */
    static Map<String, Double> rates(Scenario scenario, int histories, long seed) {
        Simulation simulation = new Simulation(scenario, seed);
        for (int history = 0; history < histories; history++) {
            simulation.tryOneHistory(history);
        }
        Map<String, Double> rates = new LinkedHashMap<>();
        simulation.counts.forEach((name, count) -> rates.put(name, (double) count[0] / count[1]));
        return rates;
    }

    private void tryOneHistory(int number) {
        if (scenario == Scenario.HEAVY_TAILS_SHUFFLED) {
            Collections.shuffle(noises, random);
        }
        Judge judge = new Judge();
        for (int night = 0; night < HISTORY_NIGHTS; night++) {
            boolean outlier = random.nextDouble() < OUTLIER_CHANCE;
            CheckStatus verdict = judge.add(night(outlier ? outlier() : _ -> 1)).verdict();
            if (!outlier && night >= History.LEAST_NIGHTS && night < Level.NIGHTS) {
                count("false alarm after 5 to 9 nights", verdict.isBad());
            }
        }
        for (int night = 0; night < QUIET_NIGHTS; night++) {
            CheckStatus verdict = judge.judge(night(_ -> 1)).verdict();
            count(FALSE_ALARM, verdict.isBad());
            count("false improvement", verdict == CheckStatus.IMPROVEMENT);
        }
        for (int repeat = 0; repeat < 3; repeat++) {
            tryStep(THREE_SIZES, judge, randomStart(3), 3, 1.1);
            tryStep(ONE_SIZE, judge, randomStart(1), 1, 1.3);
        }
        tryStep("10% on the 3 largest sizes", judge, MadeUp.SIZES - 3, 3, 1.1);
        tryStep("30% on the largest size", judge, MadeUp.SIZES - 1, 1, 1.3);
        tryStep("50% on 3 adjacent sizes", judge, randomStart(3), 3, 1.5);
        tryStep("10% on all sizes", judge, 0, POINTS, 1.1);
        // A creep changes the history, so each has only one.
        switch (number % 4) {
            case 0 -> tryCreep("creep of 3 adjacent sizes", judge, randomStart(3), 3);
            case 1 -> tryCreep("creep of one size", judge, randomStart(1), 1);
            default -> tryCreep(CREEP, judge, 0, POINTS);
        }
    }

    /** 10% to 50% slower: half of the time on all sizes, else on five adjacent ones. */
    private IntToDoubleFunction outlier() {
        double factor = random.nextDouble(1.1, 1.5);
        return random.nextBoolean() ? _ -> factor : slower(randomStart(5), 5, factor);
    }

    private void tryStep(String name, Judge judge, int from, int sizes, double factor) {
        count(name, catches(judge.judge(night(slower(from, sizes, factor))), from, sizes));
    }

    private void tryCreep(String name, Judge judge, int from, int sizes) {
        boolean caught = false;
        for (int night = 1; night <= CREEP_NIGHTS && !caught; night++) {
            caught = catches(judge.add(night(slower(from, sizes, Math.pow(CREEP_PER_NIGHT, night)))), from, sizes);
        }
        count(name, caught);
    }

    /** An alarm about other sizes is no catch. */
    private static boolean catches(Judgement judgement, int from, int sizes) {
        return judgement.findings().stream()
                .filter(SpeedChange::isRegression)
                .anyMatch(finding -> judgement.night().keys().subList(from, from + sizes).stream()
                        .anyMatch(key -> finding.concerns(key.series())
                                && finding.fromBytes() <= key.bytes()
                                && key.bytes() <= finding.toBytes()));
    }

    private int randomStart(int sizes) {
        return random.nextInt(2) * MadeUp.SIZES + random.nextInt(MadeUp.SIZES - sizes + 1);
    }

    private static IntToDoubleFunction slower(int from, int sizes, double factor) {
        return point -> point >= from && point < from + sizes ? factor : 1;
    }

    private RunSummary night(IntToDoubleFunction change) {
        double shared = SHARED_NOISE * random.nextGaussian();
        return MadeUp.asNight(MadeUp.night(
                0, point -> change.applyAsDouble(point) * Math.exp(shared + noises.get(point) * draw())));
    }

    private double draw() {
        double normal = random.nextGaussian();
        // Half a chi-square of 4 degrees of freedom is a sum of two exponentials.
        return scenario == Scenario.NORMAL
                ? normal
                : normal / Math.sqrt((random.nextExponential() + random.nextExponential()) / 2);
    }

    private void count(String name, boolean happened) {
        int[] count = counts.computeIfAbsent(name, _ -> new int[2]);
        count[0] += happened ? 1 : 0;
        count[1]++;
    }
}
