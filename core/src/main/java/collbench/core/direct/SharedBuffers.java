package collbench.core.direct;

import collbench.core.backend.Allocation;
import collbench.core.backend.Job;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;

/** The buffers that the ranks of a node have opened to each other. The whole group calls each method together. */
final class SharedBuffers {
    /** Tells processes apart, which their numbers do not when each has a namespace of its own. */
    private static final long PROCESS = UUID.randomUUID().getLeastSignificantBits();

    private static final int WORDS = 2 + PeerAccess.HANDLE_WORDS;

    /** @param addresses for each member of this thread, where it sees the buffer of each local rank */
    private record SharedBuffer(long bytes, List<List<Long>> addresses) {}

    private final Job group;
    private final Job node;
    private final List<SharedBuffer> buffers = new ArrayList<>();
    private final List<Allocation> exported = new ArrayList<>();
    private final List<Allocation> attached = new ArrayList<>();

    SharedBuffers(Job group, Job node) {
        this.group = group;
        this.node = node;
    }

    /** As {@link #share}, for buffers that {@link #locate} will be asked about. */
    List<List<Long>> allocate(List<PeerAccess> accesses, long bytes) {
        buffers.add(new SharedBuffer(bytes, share(accesses, bytes)));
        return buffers.getLast().addresses();
    }

    /**
     * Makes a zeroed buffer for each of {@code accesses}, and returns where each of them sees every local rank's.
     * If any rank of the group fails, all throw its reason.
     */
    List<List<Long>> share(List<? extends PeerAccess> accesses, long bytes) {
        long reserved = Math.max(1, bytes);
        List<long[]> own = new ArrayList<>();
        group.together(() -> accesses.forEach(access -> own.add(export(access, reserved))));
        List<long[]> all = exchange(own);
        List<List<Long>> addresses = new ArrayList<>();
        group.together(() -> accesses.forEach(access -> addresses.add(
                all.stream().map(words -> reach(access, words, reserved)).toList())));
        return addresses;
    }

    /**
     * Each member of this thread names an address in one of its own buffers. Returns, for each member, where it sees
     * the address that each local rank has named.
     */
    List<List<Long>> locate(List<Long> own) {
        List<long[]> places = IntStream.range(0, own.size())
                .mapToObj(member -> place(member, node.member() * own.size() + member, own.get(member)))
                .toList();
        List<long[]> all = exchange(places);
        return IntStream.range(0, own.size())
                .mapToObj(member -> IntStream.range(0, all.size())
                        .mapToObj(localRank -> buffers.get((int) all.get(localRank)[0])
                                        .addresses()
                                        .get(member)
                                        .get(localRank)
                                + all.get(localRank)[1])
                        .toList())
                .toList();
    }

    /** Nothing is unmapped while another rank may still read it, nor freed while another still has it mapped. */
    void release() {
        node.barrier();
        attached.forEach(Allocation::close);
        node.barrier();
        exported.forEach(Allocation::close);
        attached.clear();
        exported.clear();
        buffers.clear();
    }

    /** Gives every thread of the node the equally long words of every member, by local rank. */
    List<long[]> exchange(List<long[]> own) {
        int width = own.getFirst().length;
        long[] words = new long[node.size() * own.size() * width];
        for (int member = 0; member < own.size(); member++) {
            System.arraycopy(own.get(member), 0, words, (node.member() * own.size() + member) * width, width);
        }
        node.allReduce(words, Job.Fold.SUM);
        return IntStream.range(0, words.length / width)
                .mapToObj(localRank -> Arrays.copyOfRange(words, localRank * width, (localRank + 1) * width))
                .toList();
    }

    private long[] export(PeerAccess access, long bytes) {
        PeerAccess.Exported buffer = access.export(bytes);
        exported.add(buffer.allocation());
        return LongBuffer.allocate(WORDS)
                .put(PROCESS)
                .put(buffer.allocation().address())
                .put(buffer.handle())
                .array();
    }

    private long reach(PeerAccess access, long[] words, long bytes) {
        long[] handle = Arrays.copyOfRange(words, 2, WORDS);
        if (words[0] == PROCESS) {
            access.admit(handle);
            return words[1];
        }
        attached.add(access.attach(handle, bytes));
        return attached.getLast().address();
    }

    /** The index of the buffer that holds {@code address}, and the offset within it. */
    private long[] place(int member, int localRank, long address) {
        for (int index = 0; index < buffers.size(); index++) {
            SharedBuffer buffer = buffers.get(index);
            long offset = address - buffer.addresses().get(member).get(localRank);
            if (offset >= 0 && offset < buffer.bytes()) {
                return new long[] {index, offset};
            }
        }
        throw new IllegalArgumentException("the direct algorithm was given a buffer that it did not allocate");
    }
}
