package collbench.core.direct;

import collbench.core.collective.Workload;

/** One rank's part in a direct collective. */
interface DirectPlan {
    /**
     * A portable collective on one lane, in place.
     *
     * @param work with one rank for each node
     * @param rotates whether {@code address} is in the benchmark's buffers
     */
    record InterNodeStep(Workload work, long address, boolean rotates) {}

    /** For one node and a short message: every rank reads all the stages. */
    Phase oneShot();

    /** For one node: every rank serves all the others with one part of the message. */
    Phase twoShot();

    /** For several nodes: brings this rank's share of the node's data to where the inter-node step needs it. */
    Phase collect();

    InterNodeStep interNode();

    /** Writes what the inter-node step brought to every output on the node. */
    Phase spread();
}
