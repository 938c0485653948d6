package collbench.bench.sweep;

import collbench.bench.cluster.Refusal;
import collbench.bench.cluster.Worker;
import collbench.core.ExitStatus;
import collbench.core.Sizes;
import collbench.core.result.Skip;
import java.util.List;
import java.util.Optional;

/**
 * The sizes that fit in the memory of every rank.
 *
 * @param windowBytes what the buffers rotate through: {@code -e}, or the largest size that is left
 */
record Capacity(List<Long> sizes, long windowBytes, Optional<Skip> dropped) {
    static Capacity of(SizeRange range, Worker worker) {
        long mine = worker.communicator().members().stream()
                .mapToLong(member -> member.memory().largestMessageBytes(worker.deviceSharers()))
                .min()
                .orElseThrow();
        long limitBytes = -worker.job().max(-mine);
        List<Long> all = range.sizes();
        List<Long> kept = all.stream().filter(size -> size <= limitBytes).toList();
        String reason = "the memory holds messages of " + Sizes.format(Math.max(0, limitBytes)) + " at most";
        if (kept.isEmpty()) {
            throw new Refusal(ExitStatus.BAD_ENVIRONMENT, "cannot run " + Agenda.span(all) + ": " + reason);
        }
        Optional<Skip> dropped = kept.size() == all.size()
                ? Optional.empty()
                : Optional.of(new Skip(Agenda.span(all.subList(kept.size(), all.size())), reason));
        return new Capacity(kept, range.maxBytes() <= limitBytes ? range.maxBytes() : kept.getLast(), dropped);
    }
}
