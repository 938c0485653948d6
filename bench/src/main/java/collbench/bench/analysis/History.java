package collbench.bench.analysis;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Nights and acceptances, of any number of set-ups. */
public final class History {
    /** The runs that a verdict needs. */
    public static final int LEAST_NIGHTS = Noise.LEAST_NIGHTS;

    /** Clocks and time zones differ, but by less than this. */
    private static final Duration CLOCK_ERROR = Duration.ofDays(1);

    /** Bus bandwidth may honestly differ by this much from one number of nodes to the next. */
    private static final double LEAST_RATIO_ACROSS_NODE_COUNTS = 1.5;

    /** A run that is here more than once. */
    public record Copy(RunSummary copy, RunSummary original) {}

    private final Map<Setup, List<RunSummary>> nights;
    private final List<Acceptance> acceptances;
    private final List<Copy> copies = new ArrayList<>();
    private final Instant future = Instant.now().plus(CLOCK_ERROR);

    /** Nights of the same time stay in the order given. Of a run's copies, the first that tells the most counts. */
    public History(List<RunSummary> nights, List<Acceptance> acceptances) {
        Map<List<Object>, RunSummary> distinct = new LinkedHashMap<>();
        nights.stream()
                .sorted(Comparator.comparing(RunSummary::time))
                .forEach(night -> distinct.merge(night.identity(), night, (first, second) -> {
                    if (!first.tellsMoreThan(second) && !second.tellsMoreThan(first)) {
                        copies.add(new Copy(second, first));
                    }
                    return second.tellsMoreThan(first) ? second : first;
                }));
        this.nights = distinct.values().stream()
                .collect(Collectors.groupingBy(RunSummary::setup, LinkedHashMap::new, Collectors.toList()));
        this.acceptances = acceptances.stream()
                .sorted(Comparator.comparing(Acceptance::time))
                .toList();
    }

    public static History joined(List<History> histories) {
        return new History(
                histories.stream()
                        .flatMap(history -> history.nights.values().stream())
                        .flatMap(List::stream)
                        .toList(),
                histories.stream()
                        .flatMap(history -> history.acceptances.stream())
                        .toList());
    }

    /** In order of their first night, without those of runs that died before measuring, unless that was the last run. */
    public List<Setup> setupsWorthShowing() {
        Optional<Setup> latest = nights.keySet().stream()
                .filter(setup -> !isInTheFuture(nightsOf(setup).getLast()))
                .max(Comparator.comparing(setup -> nightsOf(setup).getLast().time()));
        return nights.keySet().stream()
                .filter(setup -> latest.equals(Optional.of(setup))
                        || nightsOf(setup).stream()
                                .anyMatch(night -> !night.keys().isEmpty()))
                .toList();
    }

    public List<Acceptance> acceptances() {
        return acceptances;
    }

    public List<Copy> copies() {
        return copies;
    }

    public boolean isInTheFuture(RunSummary night) {
        return night.time().isAfter(future);
    }

    /** Without those dated in the future, which would be the latest for years, unless there are no others. */
    public List<RunSummary> nightsOf(Setup setup) {
        List<RunSummary> past = nightsUpTo(future, setup);
        return past.isEmpty() ? nightsUpTo(Instant.MAX, setup) : past;
    }

    private List<RunSummary> nightsUpTo(Instant end, Setup setup) {
        return nights.getOrDefault(setup, List.of()).stream()
                .filter(night -> !night.time().isAfter(end))
                .toList();
    }

    /** This night as the history holds it, unless that lacks some of its retests or failures. */
    public Optional<RunSummary> recorded(RunSummary night) {
        return nightsUpTo(night.time(), night.setup()).stream()
                .filter(other -> other.time().equals(night.time())
                        && !night.tellsMoreThan(other)
                        && other.identity().equals(night.identity()))
                .findFirst();
    }

    private List<Acceptance> acceptancesOf(Setup setup, Instant end) {
        return acceptances.stream()
                .filter(accepted -> accepted.night().setup().equals(setup)
                        && !accepted.night().time().isAfter(end))
                .toList();
    }

    /**
     * Judges every night of tonight's set-up, and tonight last. A night that is already here, in the file {@code place} or
     * another, is judged as it was then: with its retests, and neither by itself nor by later nights.
     */
    public List<Judgement> judge(RunSummary tonight, Path place) {
        Optional<RunSummary> recorded = recorded(tonight);
        boolean isHere = recorded.isPresent()
                || nightsUpTo(Instant.MAX, tonight.setup()).stream()
                        .anyMatch(night -> night.file().equals(place));
        Instant end = isHere || isInTheFuture(tonight) ? tonight.time() : future;
        List<Object> identity = tonight.identity();
        return replay(
                nightsUpTo(end, tonight.setup()).stream()
                        .filter(night ->
                                !night.file().equals(place) && !night.identity().equals(identity))
                        .toList(),
                recorded.filter(night -> night.tellsMoreThan(tonight)).orElse(tonight),
                end);
    }

    /** Judges every night of a set-up that has some. */
    public List<Judgement> judge(Setup setup) {
        List<RunSummary> all = nightsOf(setup);
        return replay(
                all.subList(0, all.size() - 1), all.getLast(), all.getLast().time());
    }

    private List<Judgement> replay(List<RunSummary> earlier, RunSummary last, Instant end) {
        List<Acceptance> accepted = acceptancesOf(last.setup(), end);
        Judge judge = new Judge();
        List<Judgement> judgements = teach(judge, earlier, accepted);
        Judgement judgement = judge.judge(last);
        if (judgement.verdict() == CheckStatus.TOO_LITTLE_HISTORY) {
            judgement = byOtherSetups(judgement, end, !accepted.isEmpty());
        } else if (!accepted.isEmpty()) {
            judgement = judgement.noting(accepted.getLast());
        }
        judgements.add(judgement);
        return judgements;
    }

    private static List<Judgement> teach(Judge judge, List<RunSummary> nights, List<Acceptance> acceptances) {
        Deque<Acceptance> pending = new ArrayDeque<>(acceptances);
        List<Judgement> judgements = new ArrayList<>();
        for (RunSummary night : nights) {
            while (!pending.isEmpty() && pending.element().night().time().isBefore(night.time())) {
                judge.accept(pending.remove().night());
            }
            judgements.add(judge.add(night));
        }
        pending.forEach(accepted -> judge.accept(accepted.night()));
        return judgements;
    }

    /** What can be said of a night with too little history of its own. */
    private Judgement byOtherSetups(Judgement own, Instant end, boolean accepted) {
        Setup setup = own.night().setup();
        List<Setup> byNodeCount = nights.keySet().stream()
                .filter(other -> !accepted
                        && setup.differsInNodeCountAlone(other)
                        && !nightsUpTo(end, other).isEmpty())
                // One node uses no network, so more are always slower.
                .filter(other -> other.nodes() > 1)
                .sorted(Comparator.<Setup>comparingInt(other -> Math.abs(other.nodes() - setup.nodes()))
                        .thenComparingInt(other -> -other.nodes()))
                .toList();
        Judgement noted = byNodeCount.stream()
                .filter(other -> other.nodes() > setup.nodes())
                .map(other -> nightsUpTo(end, other).getLast())
                .max(Comparator.comparing(RunSummary::time))
                .flatMap(before -> missingHosts(own.night(), before))
                .map(own::noting)
                .orElse(own);
        for (Setup other : byNodeCount) {
            Judge judge = new Judge();
            teach(judge, nightsUpTo(end, other), acceptancesOf(other, end));
            if (judge.hasEnoughHistory()) {
                // The time of a small message may grow in step with the number of nodes.
                double growth = Math.max(1, (double) setup.nodes() / other.nodes());
                return judge.judgeByBandwidth(noted, LEAST_RATIO_ACROSS_NODE_COUNTS * growth);
            }
        }
        return nearest(setup).map(noted::noting).orElse(noted);
    }

    /** Empty where the night ran on other hosts altogether, as a scheduler may have it. */
    private static Optional<Remark> missingHosts(RunSummary night, RunSummary before) {
        List<String> missing = before.ranksByHost.keySet().stream()
                .filter(host -> !night.ranksByHost.containsKey(host))
                .toList();
        return missing.size() == before.ranksByHost.size()
                ? Optional.empty()
                : Optional.of(new Remark.MissingHosts(missing, before.setup().nodes()));
    }

    private Optional<Remark> nearest(Setup setup) {
        return setupsWorthShowing().stream()
                .filter(other -> !other.equals(setup))
                .min(Comparator.<Setup>comparingInt(
                                other -> setup.differencesIn(other).size())
                        .thenComparingInt(other -> -nightsOf(other).size()))
                .map(other -> new Remark.NearestSetup(nightsOf(other).size(), setup.differencesIn(other)));
    }
}
