package collbench.bench.engine.measure;

import collbench.bench.engine.Refusal;
import collbench.bench.engine.Session;
import collbench.bench.text.Words;
import collbench.core.ExitStatus;
import collbench.core.Sizes;
import collbench.core.backend.MemoryKind;
import collbench.core.host.Libc;
import collbench.core.result.Skip;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * The sizes that fit in the memory of every rank.
 *
 * @param windowBytes what the buffers rotate through: {@code -e}, or the largest size that is left
 */
public record Capacity(List<Long> sizes, long windowBytes, Optional<Skip> dropped) {
    /** To send, to receive, and one more for scratch space. */
    public static final int USUAL_BUFFERS = 3;

    public static Capacity of(SizeRange range, Session session) {
        return of(range, session, USUAL_BUFFERS, 0);
    }

    /** Pinned buffers come out of the host's memory, whichever GPU their rank has. */
    private static int sharers(Session session) {
        if (!session.selection().options().memoryKind().equals(Optional.of(MemoryKind.HOST))) {
            return session.deviceSharers();
        }
        long host = Libc.hostname().hashCode();
        long workersOnHost = Arrays.stream(session.job().allGather(host))
                .filter(other -> other == host)
                .count();
        return (int) workersOnHost * session.world().communicator().members().size();
    }

    /** For so many buffers, each with {@code extraBytes} beyond the message. */
    public static Capacity of(SizeRange range, Session session, int buffers, long extraBytes) {
        int sharers = sharers(session);
        long mine = session.world().communicator().members().stream()
                .mapToLong(member -> member.memory().largestMessageBytes(sharers, buffers))
                .min()
                .orElseThrow();
        long limitBytes = -session.job().max(-mine) - extraBytes;
        List<Long> all = range.sizes();
        List<Long> kept = all.stream().filter(size -> size <= limitBytes).toList();
        String reason = "the memory holds messages of " + Sizes.format(Math.max(0, limitBytes)) + " at most";
        if (kept.isEmpty()) {
            throw new Refusal(ExitStatus.BAD_ENVIRONMENT, "cannot run " + Words.span(all) + ": " + reason);
        }
        Optional<Skip> dropped = kept.size() == all.size()
                ? Optional.empty()
                : Optional.of(new Skip(Words.span(all.subList(kept.size(), all.size())), reason));
        return new Capacity(kept, range.maxBytes() <= limitBytes ? range.maxBytes() : kept.getLast(), dropped);
    }
}
