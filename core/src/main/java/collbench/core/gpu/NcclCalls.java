package collbench.core.gpu;

import collbench.core.backend.Communicator;
import collbench.core.backend.NativeCall;
import collbench.core.backend.Operation;
import collbench.core.backend.ScheduledOperation;
import collbench.core.backend.Transfers;
import collbench.core.collective.AllGather;
import collbench.core.collective.AllReduce;
import collbench.core.collective.AllToAll;
import collbench.core.collective.Broadcast;
import collbench.core.collective.Call;
import collbench.core.collective.Gather;
import collbench.core.collective.Reduce;
import collbench.core.collective.ReduceScatter;
import collbench.core.collective.Scatter;
import collbench.core.collective.Workload;
import collbench.core.data.DataType;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Turns collectives and transfers into NCCL's calls. */
final class NcclCalls {
    private final Nccl nccl;
    private final long[] comms;
    private final GpuMemory[] gpus;

    NcclCalls(Nccl nccl, long[] comms, GpuMemory[] gpus) {
        this.nccl = nccl;
        this.comms = comms;
        this.gpus = gpus;
    }

    /** The library's call, or where it has none, the sends and receives that nccl-tests makes. */
    Operation collective(Communicator communicator, List<Call> calls) {
        Workload work = calls.getFirst().work();
        Optional<String> function = function(work);
        if (function.isEmpty()) {
            Operation steps = new ScheduledOperation(
                    communicator, transfers(movedAs(work.type())), calls, work.collective()::pointToPoint);
            // In a group, a later round would not wait for the data of an earlier one.
            return work.collective().pointToPoint(work, 0).rounds().size() == 1
                    ? new GroupedTransfers(nccl, steps)
                    : steps;
        }
        NativeCall[] bound = IntStream.range(0, comms.length)
                .mapToObj(local -> bind(function.get(), calls.get(local), local))
                .toArray(NativeCall[]::new);
        return new CollectiveCall(nccl, function.get(), bound, work.bytes());
    }

    Transfers transfers(DataType type) {
        return new NcclTransfers(nccl, comms, gpus, type);
    }

    /** RCCL picks a path by the type even where it only moves data. A type that it may lack is moved as bytes. */
    private DataType movedAs(DataType type) {
        return type.bytes() > 1 && (type != DataType.BFLOAT16 || nccl.since(10)) ? type : DataType.INT8;
    }

    private Optional<String> function(Workload work) {
        List<String> spellings = switch (work.collective()) {
            case AllReduce _ -> List.of("ncclAllReduce");
            case AllGather _ -> List.of("ncclAllGather");
            case Broadcast _ -> List.of("ncclBroadcast");
            case Reduce _ -> List.of("ncclReduce");
            case ReduceScatter _ -> List.of("ncclReduceScatter");
            case Gather _ -> List.of("ncclGather");
            case Scatter _ -> List.of("ncclScatter");
            // Some versions of RCCL hang on one rank, and under its old spelling it has no in-place form.
            case AllToAll _ when work.ranks() == 1 && nccl.has("ncclAllToAll") -> List.of();
            case AllToAll _ when work.inPlace() -> List.of("ncclAlltoAll");
            case AllToAll _ -> List.of("ncclAlltoAll", "ncclAllToAll");
            default -> List.of();
        };
        return spellings.stream().filter(nccl::has).findFirst();
    }

    /** Every collective takes (send, receive, count, type), then its op and its root if it has them, then (comm, stream). */
    private NativeCall bind(String function, Call call, int local) {
        Workload work = call.work();
        LongStream.Builder arguments =
                LongStream.builder().add(call.sendAddress()).add(call.receiveAddress());
        if (work.collective().reduces()) {
            arguments.add(work.count()).add(Nccl.code(work.type())).add(Nccl.code(work.op()));
        } else {
            DataType moved = movedAs(work.type());
            arguments.add(work.count() * work.type().bytes() / moved.bytes()).add(Nccl.code(moved));
        }
        if (work.collective().rooted()) {
            arguments.add(work.root());
        }
        arguments.add(comms[local]).add(gpus[local].stream());
        return nccl.bind(function, arguments.build().toArray()).rotating(0).rotating(1);
    }

    private interface Groupable extends Operation {
        Nccl nccl();

        @Override
        default void beginGroup() {
            nccl().groupStart();
        }

        @Override
        default void endGroup() {
            nccl().groupEnd();
        }
    }

    @SuppressWarnings("ArrayRecordComponent") // The timed path.
    private record CollectiveCall(Nccl nccl, String function, NativeCall[] calls, long strideBytes)
            implements Groupable {
        @Override
        public void issue(int slot) {
            // Outside a group, the call for one rank could wait for that of the next.
            if (calls.length > 1) {
                nccl.groupStart();
            }
            int result = 0;
            for (int local = 0; local < calls.length && result == 0; local++) {
                result = calls[local].invoke(slot * strideBytes);
            }
            // Also after a refusal: in a group that stayed open, no later call would ever start.
            if (calls.length > 1) {
                nccl.groupEnd();
            }
            nccl.check(function, result);
        }
    }

    private record GroupedTransfers(Nccl nccl, Operation steps) implements Groupable {
        @Override
        public void issue(int slot) {
            steps.issue(slot);
        }

        @Override
        public void close() {
            steps.close();
        }
    }
}
