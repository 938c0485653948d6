package collbench.core.direct;

import collbench.core.backend.Job;
import collbench.core.backend.Memory;
import collbench.core.gpu.GpuMemory;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Where the ranks of a node meet, and where they stage short messages.
 *
 * @param stages for each member of this thread, where it sees the stage of each seat
 */
record Venue(Meeting meeting, List<List<Long>> stages) {
    /** Room for a flag and half a stage, far enough apart that a prefetch for one half leaves the other alone. */
    private static final long PAGE_BYTES = 4096;

    /** What one thread brings to setting it up. The whole group calls each method together. */
    record Builder(
            SharedBuffers buffers, List<Memory> memories, List<Integer> ranks, int firstSeat, Duration patience) {
        Venue onHost(List<Access> accesses) {
            List<List<Long>> regions = buffers.share(accesses, 2 * PAGE_BYTES);
            List<List<Long>> stages = regions.stream()
                    .map(seen -> seen.stream()
                            .map(region -> region + HostMeeting.FLAG_BYTES)
                            .toList())
                    .toList();
            return new Venue(hostMeeting(perThread(regions.getFirst()), PAGE_BYTES), stages);
        }

        /**
         * A kernel may wait for another only if both are sure to run at once, which ranks that share a GPU are not.
         * Every node meets in the same way, so that all can or none can be part of a graph.
         */
        Venue onGpus(List<GpuAccess> accesses, Job group) {
            List<long[]> devices = buffers.exchange(memories.stream()
                    .map(memory -> new long[] {memory.device().busId().hashCode()})
                    .toList());
            boolean inKernels = devices.stream().map(id -> id[0]).distinct().count() == devices.size()
                    && ((GpuMemory) memories.getFirst()).gpu().seesPeersAtOnce();
            List<List<Long>> stages = buffers.share(accesses, 2 * GpuAccess.STAGE_BYTES);
            if (group.max(inKernels ? 0 : 1) == 0) {
                List<List<Long>> flags = buffers.share(accesses, (long) ranks.size() * Long.BYTES);
                return new Venue(new DeviceMeeting(accesses, flags, ranks, firstSeat, patience), stages);
            }
            List<Long> flags =
                    buffers.share(List.of(new HostAccess()), 2 * PAGE_BYTES).getFirst();
            return new Venue(hostMeeting(flags, GpuAccess.STAGE_BYTES), stages);
        }

        private Meeting hostMeeting(List<Long> flagOfThread, long halfBytes) {
            return new HostMeeting(
                    memories,
                    flagOfThread,
                    firstSeat / memories.size(),
                    PAGE_BYTES,
                    halfBytes,
                    perThread(ranks),
                    patience);
        }

        /** The entry of each thread's first member. */
        private <T> List<T> perThread(List<T> bySeat) {
            return IntStream.range(0, bySeat.size() / memories.size())
                    .mapToObj(thread -> bySeat.get(thread * memories.size()))
                    .toList();
        }
    }
}
