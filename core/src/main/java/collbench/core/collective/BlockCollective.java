package collbench.core.collective;

import collbench.core.data.DataType;
import java.util.List;
import java.util.stream.IntStream;

/** A collective whose message is one block for each rank. Its {@code count} is that of a block. */
interface BlockCollective extends Collective {
    int BLOCK_ALIGNMENT_BYTES = 16;

    @Override
    default long count(long elements, DataType type, int ranks) {
        return aligned(elements / ranks, type);
    }

    @Override
    default double busFactor(int ranks) {
        return (ranks - 1.0) / ranks;
    }

    static long aligned(long count, DataType type) {
        return count - count % (BLOCK_ALIGNMENT_BYTES / type.bytes());
    }

    /** One block from each rank, in rank order, each taken from {@code sourceOffset} of its sender's input. */
    static List<Expected> blockFromEachRank(Workload work, long sourceOffset) {
        return IntStream.range(0, work.ranks())
                .mapToObj(source -> new Expected(source * work.count(), work.count(), source, sourceOffset))
                .toList();
    }
}
