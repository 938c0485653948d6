package collbench.bench.experiment.locate;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Infers from the timings which hosts lie behind one slow uplink: they are fast with each other, and slow with the rest.
 * Hosts and whole groups join the group with which their fast meetings most outnumber their slow ones, so a single
 * wrong reading joins nothing for long. This is correlation clustering by local moves.
 */
final class Sides {
    private final Meetings meetings;
    private final BitSet slow;
    private final BitSet ignored;
    private final int[] groupOfHost;
    private int groups;

    Sides(Meetings meetings, BitSet slow, BitSet ignored) {
        this.meetings = meetings;
        this.slow = slow;
        this.ignored = ignored;
        this.groups = meetings.hosts();
        this.groupOfHost = IntStream.range(0, groups).toArray();
    }

    /** The groups of several hosts. The largest, which is the rest of the fabric, comes first. */
    List<BitSet> find() {
        // Each move lessens the number of meetings that contradict the groups, so this ends.
        for (boolean moved = true; moved; ) {
            moved = false;
            for (int host = 0; host < groupOfHost.length; host++) {
                BitSet alone = new BitSet();
                alone.set(host);
                moved |= move(alone);
            }
            if (!moved) {
                moved = groups().stream().anyMatch(this::move);
            }
        }
        return groups().stream()
                .filter(group -> group.cardinality() > 1)
                .sorted(Comparator.comparingInt(BitSet::cardinality)
                        .reversed()
                        .thenComparingInt(group -> group.nextSetBit(0)))
                .toList();
    }

    /** @param hosts of one group */
    private boolean move(BitSet hosts) {
        // The last is a new group.
        int[] gain = new int[groups + 1];
        hosts.stream().forEach(host -> {
            for (int nth = 0; nth < meetings.count(host); nth++) {
                int other = meetings.partner(host, nth);
                if (!hosts.get(other) && !ignored.get(meetings.index(host, nth))) {
                    gain[groupOfHost[other]] += slow.get(meetings.index(host, nth)) ? -1 : 1;
                }
            }
        });
        int own = groupOfHost[hosts.nextSetBit(0)];
        int best = own;
        for (int group = groups; group >= 0; group--) {
            best = gain[group] > gain[best] ? group : best;
        }
        groups += best == groups ? 1 : 0;
        for (int host : hosts.stream().toArray()) {
            groupOfHost[host] = best;
        }
        return best != own;
    }

    private List<BitSet> groups() {
        Map<Integer, BitSet> members = new TreeMap<>();
        for (int host = 0; host < groupOfHost.length; host++) {
            members.computeIfAbsent(groupOfHost[host], _ -> new BitSet()).set(host);
        }
        return new ArrayList<>(members.values());
    }
}
