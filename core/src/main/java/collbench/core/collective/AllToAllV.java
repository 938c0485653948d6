package collbench.core.collective;

import collbench.core.schedule.Place;
import collbench.core.schedule.Schedule;
import collbench.core.schedule.ScheduleBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** An alltoall in which a peer's share grows with its distance in rank numbers. Shares lie packed, in rank order. */
public record AllToAllV() implements BlockCollective {
    @Override
    public String label() {
        return "alltoallv";
    }

    /** The elements that rank {@code from} sends to rank {@code to}. */
    public static long share(Workload work, int from, int to) {
        int ranks = work.ranks();
        if (ranks == 1) {
            return work.count();
        }
        return BlockCollective.aligned(2 * work.count() * Math.floorMod(to - from, ranks) / (ranks - 1), work.type());
    }

    @Override
    public long sendCount(Workload work) {
        return IntStream.range(0, work.ranks())
                .mapToLong(peer -> share(work, 0, peer))
                .sum();
    }

    @Override
    public long receiveCount(Workload work) {
        return sendCount(work);
    }

    @Override
    public boolean checkedInPlace() {
        return false;
    }

    @Override
    public List<Expected> expected(Workload work, int rank) {
        // Shares depend on distance alone, so each source's offset follows from the one before it.
        long sourceOffset =
                IntStream.range(0, rank).mapToLong(peer -> share(work, 0, peer)).sum();
        List<Expected> stretches = new ArrayList<>();
        long offset = 0;
        for (int source = 0; source < work.ranks(); source++) {
            long count = share(work, source, rank);
            stretches.add(new Expected(offset, count, source, sourceOffset));
            offset += count;
            sourceOffset += share(work, source + 1, 0) - share(work, source + 1, rank);
        }
        return stretches;
    }

    @Override
    public Schedule pointToPoint(Workload work, int rank) {
        ScheduleBuilder steps = new ScheduleBuilder(work, rank);
        long sent = 0;
        long received = 0;
        for (int peer = 0; peer < work.ranks(); peer++) {
            steps.send(Place.input(sent), share(work, rank, peer), peer);
            steps.receive(Place.output(received), share(work, peer, rank), peer);
            sent += share(work, rank, peer);
            received += share(work, peer, rank);
        }
        return steps.build();
    }
}
