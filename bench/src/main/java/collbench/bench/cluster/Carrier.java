package collbench.bench.cluster;

import collbench.core.backend.Job;
import collbench.core.result.Network;

/** What one worker can tell of the way that its data took. Over workers and operations, the later in this order holds. */
enum Carrier {
    SHARED_MEMORY(Network.SHARED_MEMORY),
    /** Shared memory or an adapter's loopback: other jobs keep the ports busy, or they count nothing. */
    WITHIN_HOST(Network.UNKNOWN),
    RDMA(Network.RDMA),
    UNKNOWN(Network.UNKNOWN),
    TCP(Network.TCP);

    /** Whether a counter moved with an operation's data. */
    enum Seen {
        YES,
        NO,
        UNSURE
    }

    final Network network;

    Carrier(Network network) {
        this.network = network;
    }

    /**
     * @param account the library's own
     * @param rdmaOpen whether the process has an RDMA device open
     */
    static Carrier of(Seen tcp, Network account, boolean acrossMachines, boolean rdmaOpen, Seen ports) {
        if (tcp == Seen.YES || account == Network.TCP) {
            return TCP;
        }
        if (account != Network.UNKNOWN) {
            return account == Network.RDMA ? RDMA : SHARED_MEMORY;
        }
        if (tcp == Seen.UNSURE) {
            return UNKNOWN;
        }
        if (acrossMachines) {
            return rdmaOpen ? RDMA : UNKNOWN;
        }
        if (!rdmaOpen || ports == Seen.NO) {
            return SHARED_MEMORY;
        }
        return ports == Seen.YES ? RDMA : WITHIN_HOST;
    }

    Carrier or(Carrier other) {
        return compareTo(other) >= 0 ? this : other;
    }

    /** Every member calls it together. */
    @SuppressWarnings("EnumOrdinal") // The order is the rule.
    Carrier over(Job job) {
        return values()[(int) job.max(ordinal())];
    }
}
