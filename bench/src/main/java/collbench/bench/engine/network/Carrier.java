package collbench.bench.engine.network;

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

    /** @param rdmaOpen whether the process has an RDMA device open */
    record Evidence(Seen tcp, Seen interfaces, Seen ports, boolean rdmaOpen) {}

    /** By the library's own account alone. */
    static Carrier of(Network account) {
        return switch (account) {
            case RDMA -> RDMA;
            case TCP -> TCP;
            case SHARED_MEMORY -> SHARED_MEMORY;
            case UNKNOWN -> UNKNOWN;
        };
    }

    static Carrier of(Network account, Evidence seen, boolean acrossMachines) {
        if (seen.tcp == Seen.YES) {
            return TCP;
        }
        if (account != Network.UNKNOWN || seen.tcp == Seen.UNSURE) {
            return of(account);
        }
        if (acrossMachines) {
            // Some ports count late, so their silence speaks against RDMA only if an interface has carried the data.
            boolean otherwise = seen.interfaces == Seen.YES && seen.ports == Seen.NO;
            return seen.rdmaOpen && !otherwise ? RDMA : UNKNOWN;
        }
        if (!seen.rdmaOpen || seen.ports == Seen.NO) {
            return SHARED_MEMORY;
        }
        return seen.ports == Seen.YES ? RDMA : WITHIN_HOST;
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
