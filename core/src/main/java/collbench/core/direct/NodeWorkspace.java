package collbench.core.direct;

import collbench.core.backend.Job;
import collbench.core.backend.Memory;
import collbench.core.gpu.GpuMemory;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The barrier of a node's ranks, and the buffers in which they stage short messages.
 *
 * @param stages for each member of this thread, where it sees the stage of each local rank
 */
record NodeWorkspace(NodeBarrier barrier, List<List<Long>> stages) {
    /** Room for a flag and half a stage, far enough apart that a prefetch for one half leaves the other alone. */
    private static final long PAGE_BYTES = 4096;

    /** What one thread brings to setting it up. The whole group calls each method together. */
    record Setup(
            SharedBuffers buffers, List<Memory> memories, List<Integer> ranks, int firstLocalRank, Duration timeout) {
        NodeWorkspace onHost(List<PeerAccess> accesses) {
            List<List<Long>> regions = buffers.share(accesses, 2 * PAGE_BYTES);
            List<List<Long>> stages = regions.stream()
                    .map(seen -> seen.stream()
                            .map(region -> region + HostBarrier.FLAG_BYTES)
                            .toList())
                    .toList();
            return new NodeWorkspace(hostBarrier(perThread(regions.getFirst()), PAGE_BYTES), stages);
        }

        /**
         * A kernel may wait for another only if both are sure to run at once, which ranks that share a GPU are not.
         * Every node has the same kind of barrier, so that all can or none can be part of a graph.
         */
        NodeWorkspace onGpus(List<GpuPeerAccess> accesses, Job group) {
            List<long[]> devices = buffers.exchange(memories.stream()
                    .map(memory -> new long[] {memory.device().busId().hashCode()})
                    .toList());
            boolean inKernels = devices.stream().map(id -> id[0]).distinct().count() == devices.size()
                    && ((GpuMemory) memories.getFirst()).gpu().seesPeersAtOnce();
            List<List<Long>> stages = buffers.share(accesses, 2 * GpuPeerAccess.STAGE_BYTES);
            if (group.max(inKernels ? 0 : 1) == 0) {
                List<List<Long>> flags = buffers.share(accesses, (long) ranks.size() * Long.BYTES);
                return new NodeWorkspace(new GpuBarrier(accesses, flags, ranks, firstLocalRank, timeout), stages);
            }
            List<Long> flags =
                    buffers.share(List.of(new HostPeerAccess()), 2 * PAGE_BYTES).getFirst();
            return new NodeWorkspace(hostBarrier(flags, GpuPeerAccess.STAGE_BYTES), stages);
        }

        private NodeBarrier hostBarrier(List<Long> flagOfThread, long halfBytes) {
            return new HostBarrier(
                    memories,
                    flagOfThread,
                    firstLocalRank / memories.size(),
                    PAGE_BYTES,
                    halfBytes,
                    perThread(ranks),
                    timeout);
        }

        /** The entry of each thread's first member. */
        private <T> List<T> perThread(List<T> byLocalRank) {
            return IntStream.range(0, byLocalRank.size() / memories.size())
                    .mapToObj(thread -> byLocalRank.get(thread * memories.size()))
                    .toList();
        }
    }
}
