package collbench.mpi;

import collbench.core.collective.AllGather;
import collbench.core.collective.AllReduce;
import collbench.core.collective.AllToAll;
import collbench.core.collective.AllToAllV;
import collbench.core.collective.Barrier;
import collbench.core.collective.Broadcast;
import collbench.core.collective.Call;
import collbench.core.collective.Gather;
import collbench.core.collective.PingPong;
import collbench.core.collective.Reduce;
import collbench.core.collective.ReduceScatter;
import collbench.core.collective.Scatter;
import collbench.core.collective.SendReceive;
import collbench.core.collective.Workload;
import collbench.mpi.MpiCall.Elements;
import collbench.mpi.MpiCall.RotatingBuffer;
import collbench.mpi.MpiCall.Special;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Which MPI calls carry out a collective on one rank. Past MPI's 32-bit counts, that takes a derived type or chunks. */
final class MpiCalls {
    private final Call call;
    private final Workload work;
    private final long largestCount;
    private final RotatingBuffer send;
    private final RotatingBuffer receive;
    /** Some of Open MPI's algorithms hold the count of the whole message in an int, not only that of a block. */
    private final boolean large;

    MpiCalls(Call call, long largestCount) {
        this.call = call;
        this.work = call.work();
        this.largestCount = largestCount;
        this.send = new RotatingBuffer(
                call.sendAddress(), work.sendCount() * work.type().bytes());
        this.receive = new RotatingBuffer(
                call.receiveAddress(), work.receiveCount() * work.type().bytes());
        this.large = Math.max(work.sendCount(), work.receiveCount()) > largestCount;
    }

    /** Empty where MPI has no call for it. */
    List<MpiCall> calls() {
        Object input = work.inPlace() ? Special.IN_PLACE : send;
        boolean rootInPlace = work.inPlace() && call.isRoot();
        // MPI only counts the elements that it moves, so any type of their width will do.
        Elements type = new Elements(MpiTypes.ofSameWidth(work.type()), large ? work.count() : 1);
        int count = large ? 1 : (int) work.count();
        int root = work.root();
        return switch (work.collective()) {
            case AllReduce _ -> inChunks("MPI_Allreduce", work.inPlace(), 0);
            case Reduce _ -> inChunks("MPI_Reduce", rootInPlace, 0, root);
            case ReduceScatter _ ->
                large
                        ? reduceToEachRank()
                        : List.of(MpiCall.of(
                                "MPI_Reduce_scatter_block",
                                input,
                                work.inPlace() ? send : receive,
                                count,
                                new Elements(work.type(), 1),
                                work.op()));
            case Broadcast _ -> List.of(MpiCall.of("MPI_Bcast", call.isRoot() ? send : receive, count, type, root));
            case AllGather _ -> List.of(MpiCall.of("MPI_Allgather", input, count, type, receive, count, type));
            case AllToAll _ -> List.of(MpiCall.of("MPI_Alltoall", input, count, type, receive, count, type));
            case Gather _ ->
                List.of(MpiCall.of("MPI_Gather", rootInPlace ? input : send, count, type, receive, count, type, root));
            case Scatter _ ->
                List.of(MpiCall.of("MPI_Scatter", send, count, type, rootInPlace ? input : receive, count, type, root));
            case SendReceive _ ->
                List.of(MpiCall.of(
                        "MPI_Sendrecv",
                        send,
                        count,
                        type,
                        SendReceive.next(work, call.rank()),
                        0,
                        receive,
                        count,
                        type,
                        SendReceive.previous(work, call.rank()),
                        0,
                        Special.NO_STATUS));
            case Barrier _ -> List.of(MpiCall.of("MPI_Barrier"));
            case PingPong _ -> pingPong(count, type);
            // MPI's in-place form needs each pair of ranks to swap equal amounts, and offsets are ints.
            case AllToAllV _ when !work.inPlace() && !large -> List.of(allToAllV(type));
            default -> List.of();
        };
    }

    Optional<String> note() {
        if (!large) {
            return Optional.empty();
        }
        return Optional.of(work.collective().reduces() ? "reduced in chunks" : "moved as a derived type");
    }

    private List<MpiCall> inChunks(String function, boolean inPlace, long sendOffset, Object... rest) {
        List<MpiCall> calls = new ArrayList<>();
        int width = work.type().bytes();
        // Half of the limit: Open MPI's segmented algorithms round a count up.
        long chunk = large ? largestCount / 2 + 1 : largestCount;
        long done = 0;
        do {
            long count = Math.min(chunk, work.count() - done);
            Object from = inPlace
                    ? Special.IN_PLACE
                    : new RotatingBuffer(send.address() + (sendOffset + done) * width, count * width);
            RotatingBuffer to = new RotatingBuffer(receive.address() + done * width, count * width);
            List<Object> arguments =
                    new ArrayList<>(List.of(from, to, (int) count, new Elements(work.type(), 1), work.op()));
            arguments.addAll(List.of(rest));
            calls.add(new MpiCall(function, arguments));
            done += count;
        } while (done < work.count());
        return calls;
    }

    /** In place, every result lands on block 0, which is free once rank 0 has had its turn. */
    private List<MpiCall> reduceToEachRank() {
        return IntStream.range(0, work.ranks())
                .mapToObj(root -> inChunks(
                        "MPI_Reduce", work.inPlace() && root == 0 && call.rank() == 0, root * work.count(), root))
                .flatMap(List::stream)
                .toList();
    }

    private List<MpiCall> pingPong(int count, Elements type) {
        int peer = PingPong.last(work) - call.rank();
        List<MpiCall> ofFirst = List.of(
                MpiCall.of("MPI_Send", send, count, type, peer, 0),
                MpiCall.of("MPI_Recv", receive, count, type, peer, 0, Special.NO_STATUS));
        return call.rank() == 0 ? ofFirst : peer == 0 ? ofFirst.reversed() : List.of();
    }

    private MpiCall allToAllV(Elements type) {
        int[] sent = IntStream.range(0, work.ranks())
                .map(peer -> (int) AllToAllV.share(work, call.rank(), peer))
                .toArray();
        int[] received = IntStream.range(0, work.ranks())
                .map(peer -> (int) AllToAllV.share(work, peer, call.rank()))
                .toArray();
        return MpiCall.of("MPI_Alltoallv", send, sent, packed(sent), type, receive, received, packed(received), type);
    }

    private static int[] packed(int[] counts) {
        int[] offsets = new int[counts.length];
        for (int i = 1; i < counts.length; i++) {
            offsets[i] = offsets[i - 1] + counts[i - 1];
        }
        return offsets;
    }
}
