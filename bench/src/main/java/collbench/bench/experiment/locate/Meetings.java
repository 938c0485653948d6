package collbench.bench.experiment.locate;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The pairs of hosts that have been timed, each once. All pairs of a thousand hosts must fit. */
final class Meetings {
    /**
     * @param index its place among all
     * @param round equal for meetings that took place at once
     */
    record Meeting(int index, RankPair hosts, int round) {}

    private final List<Meeting> all = new ArrayList<>();
    /** For each host, its partners and the indices of those meetings, in turn. Objects would be too slow to go through. */
    private final int[][] ofHost;

    private final int[] counts;
    private final Set<RankPair> met = new HashSet<>();
    private final Set<RankPair> repeated = new HashSet<>();
    private int rounds;

    Meetings(int hosts) {
        this.ofHost = new int[hosts][2];
        this.counts = new int[hosts];
    }

    /** Gives those that are new. */
    List<Meeting> addRound(List<RankPair> round) {
        int first = all.size();
        for (RankPair hosts : round) {
            if (met.add(hosts)) {
                note(hosts.low(), hosts.high());
                note(hosts.high(), hosts.low());
                all.add(new Meeting(all.size(), hosts, rounds));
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
        return ofHost.length;
    }

    List<Meeting> all() {
        return all;
    }

    /** How many meetings a host had. */
    int count(int host) {
        return counts[host];
    }

    int partner(int host, int nth) {
        return ofHost[host][2 * nth];
    }

    int index(int host, int nth) {
        return ofHost[host][2 * nth + 1];
    }

    Stream<Meeting> of(int host) {
        return IntStream.range(0, counts[host]).mapToObj(nth -> all.get(index(host, nth)));
    }

    private void note(int host, int partner) {
        int at = 2 * counts[host]++;
        if (at == ofHost[host].length) {
            ofHost[host] = Arrays.copyOf(ofHost[host], 2 * at);
        }
        ofHost[host][at] = partner;
        ofHost[host][at + 1] = all.size();
    }
}
