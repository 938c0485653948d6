package collbench.core.result;

import collbench.core.Named;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** What carried the data between the ranks. */
public enum Network implements Named {
    /** Between all ranks that do not share memory: InfiniBand, RoCE, EFA or their like. */
    RDMA,
    /** Between any two ranks. */
    TCP,
    /** One host, and no network. The links between its GPUs count as this. */
    SHARED_MEMORY,
    UNKNOWN;

    public static Optional<Network> find(String label) {
        return Stream.of(values())
                .filter(network -> network.label().equals(label))
                .findFirst();
    }

    @Override
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
