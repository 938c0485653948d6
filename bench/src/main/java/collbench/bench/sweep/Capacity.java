package collbench.bench.sweep;

import collbench.bench.cluster.Refusal;
import collbench.bench.cluster.Worker;
import collbench.core.ExitStatus;
import collbench.core.Sizes;
import collbench.core.algorithm.Algorithms;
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
record Capacity(List<Long> sizes, long windowBytes, Optional<Skip> dropped) {
    /** To send, to receive, and one more for scratch space. */
    private static final int USUAL_BUFFERS = 3;

    static Capacity of(SizeRange range, Worker worker) {
        return of(range, worker, USUAL_BUFFERS, 0);
    }

    static Capacity of(Plan plan, Worker worker) {
        return of(plan.sizes(), worker, buffers(plan, worker), Buffers.extraBytes(plan.method()));
    }

    private static int buffers(Plan plan, Worker worker) {
        if (!plan.scope().algorithms().values().equals(List.of(Algorithms.LIBRARY))) {
            // Each position of a rotating tensor is prepared apart, with scratch space of its own.
            return plan.method().rotatingTensor() ? USUAL_BUFFERS + 1 : USUAL_BUFFERS;
        }
        // MPI may allocate a message's worth for a reduction. nccl-tests keeps a third buffer for checking; we need
        // none, but leave the same room so that both tools stop at the same size.
        boolean twoSuffice = plan.method().checkRounds() == 0
                && !worker.selection().backend().label().equals("mpi");
        return twoSuffice ? 2 : USUAL_BUFFERS;
    }

    /** Pinned buffers come out of the host's memory, whichever GPU their rank has. */
    private static int sharers(Worker worker) {
        if (!worker.selection().options().memoryKind().equals(Optional.of(MemoryKind.HOST))) {
            return worker.deviceSharers();
        }
        long host = Libc.hostname().hashCode();
        long workersOnHost = Arrays.stream(worker.job().allGather(host))
                .filter(other -> other == host)
                .count();
        return (int) workersOnHost * worker.communicator().members().size();
    }

    private static Capacity of(SizeRange range, Worker worker, int buffers, long extraBytes) {
        int sharers = sharers(worker);
        long mine = worker.communicator().members().stream()
                .mapToLong(member -> member.memory().largestMessageBytes(sharers, buffers))
                .min()
                .orElseThrow();
        long limitBytes = -worker.job().max(-mine) - extraBytes;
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
