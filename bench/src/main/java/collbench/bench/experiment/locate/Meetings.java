package collbench.bench.experiment.locate;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The pairs of hosts that have been timed, each once. All pairs of a thousand hosts must fit. */
final class Meetings {
    /**
     * @param index its place among all
     * @param round equal for meetings that took place at once
     */
    record Meeting(int index, RankPair hosts, int round) {}

    private final List<Meeting> all = new ArrayList<>();
    private final List<List<Meeting>> ofHost = new ArrayList<>();
    private final Set<RankPair> met = new HashSet<>();
    private final Set<RankPair> repeated = new HashSet<>();
    private int rounds;

    Meetings(int hosts) {
        while (ofHost.size() < hosts) {
            ofHost.add(new ArrayList<>());
        }
    }

    /** Gives those that are new. */
    List<Meeting> addRound(List<RankPair> round) {
        int first = all.size();
        for (RankPair hosts : round) {
            if (met.add(hosts)) {
                Meeting meeting = new Meeting(all.size(), hosts, rounds);
                all.add(meeting);
                ofHost.get(hosts.low()).add(meeting);
                ofHost.get(hosts.high()).add(meeting);
            }
        }
        rounds++;
        return List.copyOf(all.subList(first, all.size()));
    }

    /** Notes that these are measured more than once. */
    void repeat(List<RankPair> round) {
        repeated.addAll(round);
    }

    boolean wasRepeated(Meeting meeting) {
        return repeated.contains(meeting.hosts);
    }

    int hosts() {
        return ofHost.size();
    }

    List<Meeting> all() {
        return all;
    }

    List<Meeting> of(int host) {
        return ofHost.get(host);
    }
}
