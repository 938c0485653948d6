package collbench.bench.engine.measure;

import collbench.bench.engine.RankGroup;
import collbench.bench.engine.timing.RotatingTensor;
import collbench.core.Sizes;
import collbench.core.algorithm.Algorithm;
import collbench.core.backend.Allocation;
import collbench.core.backend.Communicator;
import collbench.core.collective.Call;
import collbench.core.collective.Workload;
import collbench.core.result.Method;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;

/** The send and the receive buffer of each of a worker's ranks. */
public final class Buffers implements AutoCloseable {
    /** Each rank's block has this size in the warm-up: the smallest that a block can have. */
    static final int SMALLEST_BLOCK_BYTES = 16;

    private final Algorithm algorithm;
    private final List<Allocation> send;
    private final List<Allocation> receive;
    private final long windowBytes;
    private final int unalignElements;

    /** Every worker calls this together. */
    public Buffers(RankGroup group, Algorithm algorithm, long windowBytes, int unalignElements) {
        this(group, algorithm, windowBytes, unalignElements, 0);
    }

    /** With {@code extraBytes} after the window. */
    public Buffers(RankGroup group, Algorithm algorithm, long windowBytes, int unalignElements, long extraBytes) {
        this.algorithm = algorithm;
        this.windowBytes = windowBytes;
        this.unalignElements = unalignElements;
        long bytes = Math.max(
                        windowBytes,
                        (long) SMALLEST_BLOCK_BYTES * group.communicator().size())
                + (long) unalignElements * Long.BYTES
                + extraBytes;
        group.progress().phase("allocating buffers of " + Sizes.format(bytes));
        this.send = group.agree(() -> algorithm.allocate(group.communicator(), bytes));
        this.receive = group.agree(() -> algorithm.allocate(group.communicator(), bytes));
    }

    /** What the method needs in each buffer beyond the largest message. */
    public static long extraBytes(Method method) {
        return method.rotatingTensor() ? RotatingTensor.DISTANCE_BYTES : 0;
    }

    /** The workload on these buffers, rotating through as many slots as fit and as {@code operations} would use. */
    public List<Call> calls(Communicator communicator, Workload work, long operations) {
        int slots = Math.clamp(Math.min(operations, windowBytes / Math.max(1, work.bytes())), 1, Integer.MAX_VALUE);
        return callsFrom(address -> address, communicator, work, slots);
    }

    /** The workload at the first multiple of {@code alignmentBytes} in each buffer, which must have so many extra bytes. */
    public List<Call> alignedCalls(Communicator communicator, Workload work, long alignmentBytes) {
        return callsFrom(address -> Math.ceilDiv(address, alignmentBytes) * alignmentBytes, communicator, work, 1);
    }

    /** The workload at the second position of a rotating tensor. */
    List<Call> farCalls(Communicator communicator, Workload work) {
        return callsFrom(address -> address + RotatingTensor.DISTANCE_BYTES, communicator, work, 1);
    }

    private List<Call> callsFrom(LongUnaryOperator start, Communicator communicator, Workload work, int slots) {
        long offsetBytes = (long) unalignElements * work.type().bytes();
        return IntStream.range(0, send.size())
                .mapToObj(local -> algorithm.call(
                        communicator,
                        work,
                        local,
                        start.applyAsLong(send.get(local).address()) + offsetBytes,
                        start.applyAsLong(receive.get(local).address()) + offsetBytes,
                        slots))
                .toList();
    }

    @Override
    public void close() {
        send.forEach(Allocation::close);
        receive.forEach(Allocation::close);
    }
}
