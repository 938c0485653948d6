package collbench.mpi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import collbench.core.backend.Job;
import collbench.core.backend.NativeCall;
import collbench.core.data.ReduceOp;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The processes of one MPI communicator. Whichever binding is measured, they agree through the C library. */
final class MpiJob implements Job {
    private final MpiLibrary library;
    private final MpiJavaClasses java;
    private final long comm;
    private final int member;
    private final int size;
    private final NativeCall barrier;
    private final NativeCall allReduce;
    private final long sum;
    private final long max;
    private MemorySegment values = MemorySegment.NULL;
    private boolean freed;

    MpiJob(MpiLibrary library, MpiJavaClasses java, long comm) {
        this.library = library;
        this.java = java;
        this.comm = comm;
        this.member = (int) library.ask("MPI_Comm_rank", comm);
        this.size = (int) library.ask("MPI_Comm_size", comm);
        this.barrier = library.bind("MPI_Barrier", comm);
        this.allReduce =
                library.bind("MPI_Allreduce", library.constant("IN_PLACE"), 0, 0, library.constant("INT64_T"), 0, comm);
        this.sum = library.implementation().operation(ReduceOp.SUM);
        this.max = library.implementation().operation(ReduceOp.MAX);
    }

    MpiLibrary library() {
        return library;
    }

    MpiJavaClasses java() {
        return java;
    }

    long comm() {
        return comm;
    }

    @Override
    public int member() {
        return member;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public void barrier() {
        library.check("MPI_Barrier", barrier.invoke(0));
    }

    @Override
    public Optional<NativeCall> nativeBarrier() {
        return Optional.of(barrier);
    }

    @Override
    public void allReduce(long[] mine, Fold fold) {
        if (values.byteSize() < (long) mine.length * Long.BYTES) {
            values = Arena.ofAuto().allocate(JAVA_LONG, mine.length);
        }
        MemorySegment.copy(mine, 0, values, JAVA_LONG, 0, mine.length);
        allReduce.set(1, values.address()).set(2, mine.length).set(4, fold == Fold.SUM ? sum : max);
        library.check("MPI_Allreduce", allReduce.invoke(0));
        MemorySegment.copy(values, JAVA_LONG, 0, mine, 0, mine.length);
    }

    @Override
    public List<byte[]> gather(byte[] mine) {
        long intType = library.constant("INT");
        long byteType = library.constant("BYTE");
        int senders = member == 0 ? size : 0;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment lengths = arena.allocate(JAVA_INT, senders);
            MemorySegment offsets = arena.allocate(JAVA_INT, senders + 1);
            library.call(
                    "MPI_Gather",
                    arena.allocateFrom(JAVA_INT, mine.length).address(),
                    1,
                    intType,
                    lengths.address(),
                    1,
                    intType,
                    0,
                    comm);
            for (int i = 0; i < senders; i++) {
                offsets.setAtIndex(
                        JAVA_INT,
                        i + 1,
                        Math.addExact(offsets.getAtIndex(JAVA_INT, i), lengths.getAtIndex(JAVA_INT, i)));
            }
            MemorySegment all = arena.allocate(offsets.getAtIndex(JAVA_INT, senders));
            library.call(
                    "MPI_Gatherv",
                    arena.allocateFrom(JAVA_BYTE, mine).address(),
                    mine.length,
                    byteType,
                    all.address(),
                    lengths.address(),
                    offsets.address(),
                    byteType,
                    0,
                    comm);
            return IntStream.range(0, senders)
                    .mapToObj(i -> all.asSlice(offsets.getAtIndex(JAVA_INT, i), lengths.getAtIndex(JAVA_INT, i))
                            .toArray(JAVA_BYTE))
                    .toList();
        }
    }

    @Override
    public byte[] broadcast(byte[] mine) {
        long length = max(member == 0 ? mine.length : 0);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment bytes = member == 0 ? arena.allocateFrom(JAVA_BYTE, mine) : arena.allocate(length);
            library.call("MPI_Bcast", bytes.address(), length, library.constant("BYTE"), 0, comm);
            return bytes.toArray(JAVA_BYTE);
        }
    }

    @Override
    public Job split(int colour) {
        return new MpiJob(library, java, library.ask("MPI_Comm_split", comm, colour, member));
    }

    MpiJob duplicate() {
        return new MpiJob(library, java, library.ask("MPI_Comm_dup", comm));
    }

    @Override
    public Job node() {
        long shared = library.constant("COMM_TYPE_SHARED");
        long info = library.constant("INFO_NULL");
        return new MpiJob(library, java, library.ask("MPI_Comm_split_type", comm, shared, member, info));
    }

    @Override
    public void free() {
        // MPI may give a freed handle to a new communicator, which a second call would then free.
        if (!freed && comm != library.constant("COMM_WORLD")) {
            freed = true;
            library.callOn("MPI_Comm_free", comm);
        }
    }
}
