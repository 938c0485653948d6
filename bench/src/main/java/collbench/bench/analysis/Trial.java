package collbench.bench.analysis;

import collbench.bench.analysis.Noise.Stretch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The test of one night's launches against a metric's levels and noise. */
final class Trial {
    static final int LASTING_NIGHTS = 5;

    private static final double LEAST_LASTING_CHANGE = Math.log(1.05);

    /** Every size of a stretch must show this much of its mean change, or one wild size would pass for several. */
    private static final double LEAST_SHARE = 0.4;

    /** A change just at a limit shows every second night, and one that is so many spreads past it on most. */
    private static final double SPREADS_TO_BE_SEEN = 1.2;

    /** One launch's changes, and the median of them, which is the part that the whole launch shares. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Changes(double[] each, double shared) {
        Changes(double[] each) {
            this(each, Robust.median(each));
        }
    }

    private final Metric metric;
    private final RunSummary night;
    private final Noise fit;
    private final List<Level> levels;
    private final List<RunSummary> nightsBefore;
    private final double[] centres;
    private final double[] changes;
    private final Changes tonight;
    private final List<Changes> retests;
    private final List<Changes> lately = new ArrayList<>();

    /**
     * @param levels those of the night's points, in their order
     * @param nightsBefore those that with tonight can prove a lasting change; none where that test does not apply
     */
    Trial(Metric metric, RunSummary night, Noise fit, List<Level> levels, List<RunSummary> nightsBefore) {
        this.metric = metric;
        this.night = night;
        this.fit = fit;
        this.levels = levels;
        this.nightsBefore = nightsBefore;
        centres = new double[levels.size()];
        Arrays.setAll(
                centres,
                i -> Double.isNaN(fit.pointSpreads[i])
                        ? Double.NaN
                        : levels.get(i).centre());
        changes = fromCentres(night.logs(metric));
        tonight = new Changes(changes);
        retests = night.retestLogs(metric).stream()
                .map(logs -> new Changes(fromCentres(logs)))
                .toList();
    }

    private double[] fromCentres(double[] values) {
        double[] result = new double[values.length];
        Arrays.setAll(result, i -> values[i] - centres[i]);
        return result;
    }

    /** {@code past} is what the retests of earlier nights have shown. */
    Reading read(Persistence past) {
        List<Stretch> alarms = straying(1);
        boolean[] alarmed = flagged(alarms, 1);
        boolean[] confirmed = new boolean[changes.length];
        boolean[] open = new boolean[changes.length];
        List<Stretch> standing = new ArrayList<>();
        for (Stretch alarm : alarms) {
            RetestRules.Outcome outcome = retested(alarm);
            if (outcome != RetestRules.Outcome.CLEARED) {
                standing.add(alarm);
                Arrays.fill(outcome == RetestRules.Outcome.OPEN ? open : confirmed, alarm.from(), alarm.to(), true);
            }
        }
        boolean[] worse = flagged(standing, 1);
        boolean[] better = metric == Metric.TIME ? flagged(straying(-1), -1) : new boolean[changes.length];
        if (metric == Metric.TIME) {
            trySuspicions(past, worse, confirmed, open);
        }
        double[] overall = fromCentres(night.typicalLogs(metric));
        for (int i = 0; i < changes.length; i++) {
            worse[i] &= retests.isEmpty() || overall[i] > 0;
            better[i] &= retests.isEmpty() || overall[i] < 0;
            confirmed[i] &= worse[i];
        }
        return new Reading(
                overall,
                alarmed,
                worse,
                better,
                confirmed,
                open,
                Persistence.sum(persistenceBySize(worse).values()));
    }

    private RetestRules.Outcome retested(Stretch alarm) {
        double[] again = retests.stream()
                // A median of a few suspects is not that of the sweep.
                .filter(launch -> !fit.isWholeSweep(alarm) || Robust.count(launch.each) >= Robust.count(changes))
                .mapToDouble(launch -> absoluteChangeOf(alarm, launch))
                .toArray();
        return RetestRules.ofAlarm(alarm, absoluteChangeOf(alarm, tonight), again, leastChange(alarm));
    }

    /** Marks the sizes that look slow as open or, once the launches prove it, as worse and confirmed. */
    private void trySuspicions(Persistence past, boolean[] worse, boolean[] confirmed, boolean[] open) {
        Map<Long, Persistence> bySize = persistenceBySize(worse);
        Persistence all = past.plus(Persistence.sum(bySize.values()));
        for (Stretch size : fit.stretches) {
            int point = size.from();
            if (size.to() - point == 1 && !Double.isNaN(changes[point])) {
                // A fault persists too, so no size is a witness of its own noise.
                Persistence others =
                        all.minus(bySize.getOrDefault(fit.keys.get(point).bytes(), Persistence.NONE));
                RetestRules.Outcome outcome = RetestRules.ofSuspicion(
                        size, launches(point), others.share(), levels.get(point).preciseNights());
                open[point] |= outcome == RetestRules.Outcome.OPEN;
                confirmed[point] |= outcome == RetestRules.Outcome.CONFIRMED;
                worse[point] |= outcome == RetestRules.Outcome.CONFIRMED;
            }
        }
    }

    private Map<Long, Persistence> persistenceBySize(boolean[] worse) {
        Map<Long, Persistence> bySize = new HashMap<>();
        for (int i = 0; metric == Metric.TIME && !retests.isEmpty() && i < changes.length; i++) {
            if (!worse[i] && !Double.isNaN(changes[i])) {
                bySize.merge(
                        fit.keys.get(i).bytes(),
                        Persistence.of(
                                launches(i), fit.pointSpreads[i], levels.get(i).preciseNights()),
                        Persistence::plus);
            }
        }
        return bySize;
    }

    /** The point's change in each launch that measured it, from the most precise level. */
    private double[] launches(int point) {
        double level = levels.get(point).preciseCentre();
        double[] launches = night.launches(metric, point);
        Arrays.setAll(launches, launch -> launches[launch] - level);
        return launches;
    }

    /**
     * Empty if no point can be judged. A change must also exceed {@code wideDoubt} on all sizes, or {@code narrowDoubt} on
     * one, to count on its first night.
     */
    Optional<VisibleSlowdown> visible(double wideDoubt, double narrowDoubt) {
        double allSizes = Double.POSITIVE_INFINITY;
        double oneSize = 0;
        boolean wideIsNarrow = fit.stretches.stream().allMatch(stretch -> stretch.to() - stretch.from() <= 2);
        for (Stretch stretch : fit.stretches) {
            if (Double.isNaN(absoluteChangeOf(stretch, tonight))) {
                continue;
            }
            if (!stretch.relative()) {
                allSizes = Math.min(
                        allSizes, visibleChange(stretch, wideIsNarrow ? Math.max(wideDoubt, narrowDoubt) : wideDoubt));
            }
            if (stretch.to() - stretch.from() == 1) {
                oneSize = Math.max(oneSize, visibleChange(stretch, narrowDoubt));
            }
        }
        return oneSize == 0
                ? Optional.empty()
                : Optional.of(new VisibleSlowdown(Math.exp(allSizes), Math.exp(oneSize)));
    }

    /** What passes each of the conditions in {@link #strays} on most nights. */
    private double visibleChange(Stretch stretch, double doubt) {
        double error = Math.sqrt(1 + levelVariance(stretch));
        double least = Math.max(doubt, leastChange(stretch));
        if (!fit.isWholeSweep(stretch)) {
            least = Math.max(least, fit.pointSpreads[stretch.from()]);
        }
        return Math.max(
                (stretch.limit() + SPREADS_TO_BE_SEEN * stretch.spread()) * error,
                least + SPREADS_TO_BE_SEEN * stretch.absoluteSpread() * error);
    }

    /** {@code sign} is 1 to look for slower points, and -1 for faster ones. */
    private List<Stretch> straying(int sign) {
        return fit.stretches.stream()
                .filter(stretch -> strays(stretch, sign) && (fit.isWholeSweep(stretch) || isEven(stretch, sign)))
                .toList();
    }

    private boolean[] flagged(List<Stretch> straying, int sign) {
        boolean[] flagged = new boolean[changes.length];
        straying.stream()
                .filter(stretch -> !fit.isWholeSweep(stretch))
                .forEach(stretch -> Arrays.fill(flagged, stretch.from(), stretch.to(), true));
        fitEdges(flagged, sign);
        if (straying.stream().anyMatch(fit::isWholeSweep)) {
            for (int i = 0; i < changes.length; i++) {
                double before = adjacent(i - 1, i) ? changes[i - 1] : tonight.shared;
                double after = adjacent(i, i + 1) ? changes[i + 1] : tonight.shared;
                flagged[i] |= !Double.isNaN(changes[i])
                        && Robust.median(new double[] {before, changes[i], after}) / tonight.shared > LEAST_SHARE;
            }
        }
        return flagged;
    }

    private boolean strays(Stretch stretch, int sign) {
        double change = sign * changeOf(stretch, tonight);
        double absolute = change + (stretch.relative() ? sign * tonight.shared : 0);
        // Standing still while the rest of the sweep moves the other way is no change.
        if (!(change > 2 * stretch.spread() && absolute > Math.max(leastChange(stretch), change / 2))) {
            return false;
        }
        // Where launches differ widely, sizes do not all follow alike; and a time that is common here is no news.
        if (!fit.isWholeSweep(stretch) && absolute < fit.pointSpreads[stretch.from()]) {
            return false;
        }
        double levelVariance = levelVariance(stretch);
        if (change > stretch.limit() * Math.sqrt(1 + levelVariance)) {
            return true;
        }
        if (sign < 0 || nightsBefore.isEmpty()) {
            return false;
        }
        // A change too small for one night to prove is proved by lasting, but only while tonight still shows it.
        double lasting = Robust.median(lately().stream()
                .mapToDouble(launch -> changeOf(stretch, launch))
                .toArray());
        return absolute > LEAST_LASTING_CHANGE
                && change > lasting * 0.6
                && lasting > stretch.lastingLimit() * Math.sqrt(1.4 / LASTING_NIGHTS + levelVariance);
    }

    private double leastChange(Stretch stretch) {
        return stretch.to() - stretch.from() == 1 ? metric.leastChangeOfOneSize : metric.leastChange;
    }

    /** That of the level's own error, in units of one night's. */
    private double levelVariance(Stretch stretch) {
        int nights = Level.NIGHTS;
        for (int i = stretch.from(); i < stretch.to(); i++) {
            nights = Double.isNaN(centres[i])
                    ? nights
                    : Math.min(nights, levels.get(i).nights());
        }
        return 1.1 / nights;
    }

    private List<Changes> lately() {
        if (lately.isEmpty()) {
            nightsBefore.forEach(before -> lately.add(new Changes(fromCentres(before.logs(metric, fit.keys)))));
            lately.add(tonight);
        }
        return lately;
    }

    private double changeOf(Stretch stretch, Changes launch) {
        return absoluteChangeOf(stretch, launch) - (stretch.relative() ? launch.shared : 0);
    }

    private double absoluteChangeOf(Stretch stretch, Changes launch) {
        if (fit.isWholeSweep(stretch)) {
            return launch.shared;
        }
        double sum = 0;
        for (int i = stretch.from(); i < stretch.to(); i++) {
            sum += launch.each[i];
        }
        return sum / (stretch.to() - stretch.from());
    }

    private boolean isEven(Stretch stretch, int sign) {
        double least = LEAST_SHARE * sign * changeOf(stretch, tonight);
        double shared = stretch.relative() ? tonight.shared : 0;
        return Arrays.stream(changes, stretch.from(), stretch.to())
                .allMatch(change -> sign * (change - shared) > least);
    }

    /** Stretches have fixed lengths; a finding should end where the change does. */
    private void fitEdges(boolean[] flagged, int sign) {
        int from = 0;
        while (from < flagged.length) {
            int to = from + 1;
            if (flagged[from]) {
                while (adjacent(to - 1, to) && flagged[to]) {
                    to++;
                }
                double half = sign * Robust.median(Arrays.copyOfRange(changes, from, to)) / 2;
                for (int i = from; i < to - 1 && sign * changes[i] < Math.min(half, 3 * fit.pointSpreads[i]); i++) {
                    flagged[i] = false;
                }
                for (int i = to - 1; i > from && sign * changes[i] < Math.min(half, 3 * fit.pointSpreads[i]); i--) {
                    flagged[i] = false;
                }
                for (int i = from; flagged[i] && adjacent(i - 1, i) && joins(i - 1, half, sign); i--) {
                    flagged[i - 1] = true;
                }
                while (flagged[to - 1] && adjacent(to - 1, to) && joins(to, half, sign)) {
                    flagged[to++] = true;
                }
            }
            from = to;
        }
    }

    private boolean joins(int point, double half, int sign) {
        return sign * changes[point] > Math.max(half, 2.5 * fit.pointSpreads[point]);
    }

    private boolean adjacent(int first, int second) {
        return first >= 0
                && second < changes.length
                && fit.keys.get(first).series().equals(fit.keys.get(second).series());
    }
}
