package collbench.bench.analysis;

import collbench.bench.text.Words;
import java.nio.file.Path;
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

    private final Map<Setup, List<RunSummary>> nights;
    private final List<Acceptance> acceptances;

    /** Nights of the same time stay in the order given. */
    public History(List<RunSummary> nights, List<Acceptance> acceptances) {
        this.nights = nights.stream()
                .sorted(Comparator.comparing(RunSummary::time))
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

    public List<RunSummary> nightsOf(Setup setup) {
        return nights.getOrDefault(setup, List.of());
    }

    private List<Acceptance> acceptancesOf(Setup setup) {
        return acceptances.stream()
                .filter(accepted -> accepted.night().setup().equals(setup))
                .toList();
    }

    /**
     * Judges every night of tonight's set-up, and tonight last. A night that is already here, in the file {@code place},
     * is judged as it was then: neither by itself nor by later nights.
     */
    public List<Judgement> judge(RunSummary tonight, Path place) {
        List<RunSummary> all = nightsOf(tonight.setup());
        boolean recorded = all.stream().anyMatch(night -> night.file().equals(place));
        Instant end = recorded ? tonight.time() : Instant.MAX;
        return replay(
                all.stream()
                        .filter(night ->
                                !night.file().equals(place) && !night.time().isAfter(end))
                        .toList(),
                tonight,
                end);
    }

    /** Judges every night of a set-up that has some. */
    public List<Judgement> judge(Setup setup) {
        List<RunSummary> all = nightsOf(setup);
        return replay(
                all.subList(0, all.size() - 1), all.getLast(), all.getLast().time());
    }

    private List<Judgement> replay(List<RunSummary> earlier, RunSummary last, Instant end) {
        Judge judge = new Judge();
        Deque<Acceptance> pending = new ArrayDeque<>(acceptancesOf(last.setup()));
        pending.removeIf(accepted -> accepted.night().time().isAfter(end));
        Optional<Acceptance> inForce = Optional.ofNullable(pending.peekLast());
        List<Judgement> judgements = new ArrayList<>();
        for (RunSummary night : earlier) {
            while (!pending.isEmpty() && pending.element().night().time().isBefore(night.time())) {
                judge.accept(pending.remove().night());
            }
            judgements.add(judge.add(night));
        }
        pending.forEach(accepted -> judge.accept(accepted.night()));
        Judgement judgement = judge.judge(last);
        Optional<String> note = judgement.verdict() == CheckStatus.TOO_LITTLE_HISTORY
                ? nearest(last.setup())
                : inForce.map(Acceptance::toString);
        judgements.add(note.map(judgement::noting).orElse(judgement));
        return judgements;
    }

    private Optional<String> nearest(Setup setup) {
        return setupsWorthShowing().stream()
                .filter(other -> !other.equals(setup))
                .min(Comparator.<Setup>comparingInt(
                                other -> setup.differencesIn(other).size())
                        .thenComparingInt(other -> -nightsOf(other).size()))
                .map(other -> "the nearest other set-up has "
                        + Words.count(nightsOf(other).size(), "run") + ", and differs in "
                        + String.join("; ", setup.differencesIn(other)));
    }
}
