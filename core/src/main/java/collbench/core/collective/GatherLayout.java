package collbench.core.collective;

import java.util.List;

/** The layout of the collectives that join one block from each rank. */
interface GatherLayout extends BlockCollective {
    @Override
    default long receiveCount(Workload work) {
        return work.count() * work.ranks();
    }

    @Override
    default long inPlaceSendOffset(Workload work, int rank) {
        return rank * work.count();
    }

    @Override
    default List<Expected> expected(Workload work, int rank) {
        return BlockCollective.blockFromEachRank(work, 0);
    }
}
