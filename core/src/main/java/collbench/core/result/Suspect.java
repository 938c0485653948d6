package collbench.core.result;

import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What {@code locate} blames.
 *
 * @param hosts two for a link between hosts, all for a rail, those on one side of a switch's uplink, and else one
 * @param ranks those that were slow
 * @param slowdown the time in the retests over that of a typical pair, at the size {@code bytes}
 * @param switchName absent where the sides of an uplink were inferred from the timings
 * @param rail the local rank of a rail, or of an uplink that is slow for that one alone
 * @param gpu the bus id of a rank's
 * @param port such as {@code mlx5_3:1}
 */
public record Suspect(
        Kind kind,
        List<String> hosts,
        List<Integer> ranks,
        long bytes,
        double slowdown,
        String evidence,
        @Nullable String switchName,
        @Nullable Integer rail,
        @Nullable String gpu,
        @Nullable String port) {
    public enum Kind {
        HOST,
        /** A GPU, or on host memory a process. */
        RANK,
        LINK,
        /** A rank that is slow only with other hosts. */
        PORT,
        RAIL,
        /** An uplink. */
        SWITCH
    }

    /** Without the names of any hardware. */
    public Suspect(Kind kind, List<String> hosts, List<Integer> ranks, long bytes, double slowdown, String evidence) {
        this(kind, hosts, ranks, bytes, slowdown, evidence, null, null, null, null);
    }

    /** With its place in the fabric. */
    public Suspect at(@Nullable String switchName, @Nullable Integer rail) {
        return new Suspect(kind, hosts, ranks, bytes, slowdown, evidence, switchName, rail, gpu, port);
    }

    /** With its hardware in the host. */
    public Suspect on(@Nullable String gpu, @Nullable String port) {
        return new Suspect(kind, hosts, ranks, bytes, slowdown, evidence, switchName, rail, gpu, port);
    }

    /** Whether the fault lies in its one host, so that a job is rid of it on any other. */
    public boolean withinOneHost() {
        return hosts.size() == 1;
    }

    /** Such as "host node7", "rank 59 on node7", "uplink of switch leaf2" or "link between node2 and node7". */
    public String title() {
        String onHost = " on " + hosts.getFirst() + (gpu == null ? "" : " (GPU " + gpu + ")");
        return switch (kind) {
            case HOST -> "host " + hosts.getFirst();
            case RANK -> "rank " + ranks.getFirst() + onHost;
            case PORT ->
                "port " + (port == null ? "" : port + " ") + (ranks.size() == 1 ? "of rank " : "of ranks ")
                        + ranks.stream().map(String::valueOf).collect(Collectors.joining(", ")) + onHost;
            case RAIL -> "rail " + rail + (port == null ? "" : " (port " + port + ")");
            case SWITCH ->
                "uplink of " + (switchName == null ? "the switch of " + side() : "switch " + switchName)
                        + (rail == null ? "" : " on rail " + rail);
            case LINK ->
                hosts.size() > 1
                        ? "link between " + hosts.getFirst() + " and " + hosts.getLast()
                        : "link between ranks " + ranks.getFirst() + " and " + ranks.getLast() + onHost;
        };
    }

    private String side() {
        return hosts.getFirst() + " and " + (hosts.size() == 2 ? hosts.getLast() : hosts.size() - 1 + " more hosts");
    }
}
