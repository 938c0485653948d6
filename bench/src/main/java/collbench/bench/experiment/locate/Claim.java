package collbench.bench.experiment.locate;

import collbench.bench.experiment.locate.Meetings.Meeting;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * That a part made some meetings slow.
 *
 * @param pairs how many meetings used the part, and no part that was suspected before it
 * @param rounds what to retest, in turn. A round comes again with all its meetings that used the part, since an uplink
 *     may be slow only under that load.
 */
record Claim(Part part, Suspicion suspicion, int pairs, int slowPairs, List<List<Meeting>> rounds) {
    static Claim of(Part part, Suspicion suspicion, List<Meeting> meetings, Predicate<Meeting> slow) {
        record Round(List<Meeting> meetings, long slow) {}
        List<Round> rounds = meetings.stream()
                .collect(Collectors.groupingBy(Meeting::round, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(round -> new Round(round, round.stream().filter(slow).count()))
                .toList();
        return new Claim(
                part,
                suspicion,
                meetings.size(),
                (int) rounds.stream().mapToLong(Round::slow).sum(),
                rounds.stream()
                        .sorted(Comparator.comparingLong(Round::slow).reversed())
                        .limit(Suspicion.MOST_RETESTS)
                        .map(Round::meetings)
                        .toList());
    }

    List<Meeting> nextRetest() {
        return rounds.get(suspicion.retests() % rounds.size());
    }
}
