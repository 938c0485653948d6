package collbench.bench.analysis;

import static java.util.Objects.requireNonNull;

import collbench.bench.testing.MadeUp;
import collbench.core.result.RunResult;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;

/**
 * The seeded simulation behind the figures in docs/performance.md: Simulation HISTORIES [SEED [SCENARIO|RETESTING...]]. A night is
 * retested for as long as its judgement names suspects, as scripts/nightly does it.
 */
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
        HEAVY_TAILS_SHUFFLED,
        /** As {@link #HEAVY_TAILS}, but half of the variance stays for the night, and retests see it again. */
        HEAVY_TAILS_HALF_NIGHTLY,
        /** All of it stays, so that retests tell nothing new. */
        HEAVY_TAILS_NIGHTLY
    }

    enum Retesting {
        NEVER,
        ALWAYS,
        /** The history has none, as on the first night after an upgrade. */
        FROM_TONIGHT
    }

    static final String FALSE_ALARM = "false alarm";
    static final String UNKNOWN = "sound, but unknown";
    static final String STATED_FOR_ALL = "as stated for all sizes";
    static final String STATED_FOR_ONE = "as stated for one size, the first";
    static final String RETESTED = "sound, and retested";
    static final String THREE_SIZES = "10% on 3 adjacent sizes";
    static final String ONE_SIZE = "30% on one size";
    static final String CREEP = "creep of all sizes";

    private final Scenario scenario;
    private final Retesting retesting;
    private final Random random;
    private final List<Double> noises = new ArrayList<>();
    private final Map<String, int[]> counts = new LinkedHashMap<>();

    private Simulation(Scenario scenario, Retesting retesting, long seed) {
        this.retesting = retesting;
        this.scenario = scenario;
        random = new Random(seed);
        for (int point = 0; point < POINTS; point++) {
            noises.add(scenario == Scenario.NORMAL ? 0.02 : 0.15 - 0.14 * (point % MadeUp.SIZES) / (MadeUp.SIZES - 1));
        }
    }

    public static void main(String[] arguments) {
        int histories = Integer.parseInt(arguments[0]);
        long seed = arguments.length > 1 ? Long.parseLong(arguments[1]) : 1;
        List<String> names = Arrays.stream(arguments).skip(2).toList();
        List<Retesting> retestings = named(Retesting.values(), names);
        for (Scenario scenario : named(Scenario.values(), names)) {
            List<Map<String, Double>> columns = retestings.stream()
                    .map(retesting -> rates(scenario, retesting, histories, seed))
                    .toList();
            System.out.println(scenario + ", " + histories + " histories, seed " + seed + "; retests " + retestings);
            for (String name : columns.getFirst().keySet()) {
                System.out.printf("  %-50s", name);
                columns.forEach(rates ->
                        System.out.printf(Locale.ROOT, " %7.2f%%", 100 * rates.getOrDefault(name, Double.NaN)));
                System.out.println();
            }
        }
    }

    /** All of them, if none is named. */
    private static <T extends Enum<T>> List<T> named(T[] all, List<String> names) {
        List<T> named =
                Arrays.stream(all).filter(value -> names.contains(value.name())).toList();
        return named.isEmpty() ? List.of(all) : named;
    }

    /** For each kind of night, the share that got the verdict in question. */
    static Map<String, Double> rates(Scenario scenario, Retesting retesting, int histories, long seed) {
        Simulation simulation = new Simulation(scenario, retesting, seed);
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
            RunSummary summary = night(judge, outlier ? outlier() : _ -> 1, retesting == Retesting.ALWAYS);
            CheckStatus verdict = judge.add(summary).verdict();
            if (!outlier && night >= History.LEAST_NIGHTS && night < Level.NIGHTS) {
                count("false alarm after 5 to 9 nights", verdict.isBad());
                count("unknown after 5 to 9 nights", verdict == CheckStatus.CANNOT_TELL);
                if (night == History.LEAST_NIGHTS) {
                    tryWhatIsStated(judge, ", after 6 nights");
                }
            }
        }
        for (int night = 0; night < QUIET_NIGHTS; night++) {
            RunSummary summary = night(judge, _ -> 1);
            CheckStatus verdict = judge.judge(summary).verdict();
            count(UNKNOWN, verdict == CheckStatus.CANNOT_TELL);
            count(RETESTED, summary.retestCount() > 0);
            count("sound: retests, of the most", summary.retestCount(), RetestRules.MOST);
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
        tryWhatIsStated(judge, "");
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
        count(name, catches(judge.judge(night(judge, slower(from, sizes, factor))), from, sizes));
    }

    /** The first size is the noisiest, unless they are shuffled. */
    private void tryWhatIsStated(Judge judge, String when) {
        VisibleSlowdown stated =
                requireNonNull(judge.judge(night(judge, _ -> 1, false)).visible());
        tryStep(STATED_FOR_ALL + when, judge, 0, POINTS, stated.allSizes());
        tryStep(STATED_FOR_ONE + when, judge, 0, 1, stated.oneSize());
    }

    private void tryCreep(String name, Judge judge, int from, int sizes) {
        boolean caught = false;
        for (int night = 1; night <= CREEP_NIGHTS && !caught; night++) {
            caught = catches(
                    judge.add(night(judge, slower(from, sizes, Math.pow(CREEP_PER_NIGHT, night)))), from, sizes);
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

    private RunSummary night(Judge judge, IntToDoubleFunction change) {
        return night(judge, change, retesting != Retesting.NEVER);
    }

    /** A change, and so a bad night of the history, lasts through the night's retests. */
    private RunSummary night(Judge judge, IntToDoubleFunction change, boolean retest) {
        double nightly = switch (scenario) {
            case HEAVY_TAILS_NIGHTLY -> 1;
            case HEAVY_TAILS_HALF_NIGHTLY -> 0.5;
            default -> 0;
        };
        double[] lasting = new double[POINTS];
        Arrays.setAll(lasting, _ -> nightly == 0 ? 0 : Math.sqrt(nightly) * draw());
        Supplier<RunResult.Builder> launch = () -> {
            double shared = SHARED_NOISE * random.nextGaussian();
            return MadeUp.night(
                    0,
                    point -> change.applyAsDouble(point)
                            * Math.exp(
                                    shared + noises.get(point) * (lasting[point] + Math.sqrt(1 - nightly) * draw())));
        };
        return retest ? Nights.retested(judge, launch.get(), launch) : MadeUp.asNight(launch.get());
    }

    private double draw() {
        double normal = random.nextGaussian();
        // Half a chi-square of 4 degrees of freedom is a sum of two exponentials.
        return scenario == Scenario.NORMAL
                ? normal
                : normal / Math.sqrt((random.nextExponential() + random.nextExponential()) / 2);
    }

    private void count(String name, boolean happened) {
        count(name, happened ? 1 : 0, 1);
    }

    private void count(String name, int happened, int of) {
        int[] count = counts.computeIfAbsent(name, _ -> new int[2]);
        count[0] += happened;
        count[1] += of;
    }
}
