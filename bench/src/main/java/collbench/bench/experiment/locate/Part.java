package collbench.bench.experiment.locate;

import java.util.BitSet;

/** Something between hosts that can be slow, as one local rank of each host meets it. */
sealed interface Part {
    /** A host's own way into the network. */
    record End(int host) implements Part {}

    /**
     * What joins some hosts to all the others.
     *
     * @param name of the switch above them; empty if only the timings show them to belong together
     */
    record Uplink(BitSet side, String name) implements Part {
        boolean isCrossedBy(RankPair hosts) {
            return side.get(hosts.low()) != side.get(hosts.high());
        }
    }

    /** The whole network of that local rank. */
    record Rail() implements Part {}

    /** The path between two hosts, as far as no other pair shares it. */
    record Link(RankPair hosts) implements Part {}
}
