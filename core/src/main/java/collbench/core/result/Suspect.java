package collbench.core.result;

import java.util.List;

/**
 * What {@code locate} blames.
 *
 * @param hosts two for a link between hosts, else one
 * @param ranks those that were slow
 * @param slowdown the time in the retests over that of a typical pair, at the size {@code bytes}
 */
public record Suspect(
        Kind kind, List<String> hosts, List<Integer> ranks, long bytes, double slowdown, String evidence) {
    public enum Kind {
        HOST,
        RANK,
        LINK
    }

    /** Such as "host node7", "rank 59 on node7" or "link between node2 and node7". */
    public String title() {
        return switch (kind) {
            case HOST -> "host " + hosts.getFirst();
            case RANK -> "rank " + ranks.getFirst() + " on " + hosts.getFirst();
            case LINK ->
                hosts.size() > 1
                        ? "link between " + hosts.getFirst() + " and " + hosts.getLast()
                        : "link between ranks " + ranks.getFirst() + " and " + ranks.getLast() + " on "
                                + hosts.getFirst();
        };
    }
}
