package collbench.core.direct;

import collbench.core.gpu.Kernel;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** A barrier in a kernel, for ranks that each have a GPU of their own, so that the host never waits for the stream. */
final class GpuBarrier implements NodeBarrier {
    private final List<GpuPeerAccess> accesses;
    private final Kernel[] kernels;
    private final List<Integer> ranks;
    private final int firstLocalRank;
    private final Duration timeout;

    /**
     * @param flags for each member of this thread, where it sees each local rank's flags, a word for every peer
     * @param ranks by local rank
     */
    GpuBarrier(
            List<GpuPeerAccess> accesses,
            List<List<Long>> flags,
            List<Integer> ranks,
            int firstLocalRank,
            Duration timeout) {
        this.accesses = accesses;
        this.ranks = ranks;
        this.firstLocalRank = firstLocalRank;
        this.timeout = timeout;
        this.kernels = IntStream.range(0, accesses.size())
                .mapToObj(member ->
                        accesses.get(member).barrierKernel(flags.get(member), firstLocalRank + member, timeout))
                .toArray(Kernel[]::new);
    }

    /** The kernels keep track of it. */
    @Override
    public long nextHalf() {
        return 0;
    }

    @Override
    public void arriveAndWait() {
        for (Kernel kernel : kernels) {
            kernel.launch(1);
        }
    }

    @Override
    public void verify() {
        for (int member = 0; member < accesses.size(); member++) {
            OptionalInt absent = accesses.get(member).absentLocalRank();
            if (absent.isPresent()) {
                throw NodeBarrier.timedOut(ranks.get(firstLocalRank + member), ranks.get(absent.getAsInt()), timeout);
            }
        }
    }
}
