package collbench.bench.engine.measure;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.engine.RankGroup;
import collbench.bench.engine.watch.Progress;
import collbench.core.algorithm.Algorithms;
import collbench.core.backend.BackendOptions;
import collbench.core.backend.Communicator;
import collbench.core.backend.Job;
import collbench.core.collective.AllGather;
import collbench.core.collective.Call;
import collbench.core.collective.Workload;
import collbench.core.data.DataType;
import collbench.core.data.ReduceOp;
import collbench.core.host.HostMemory;
import collbench.core.job.SingleProcess;
import collbench.core.threads.ThreadBackend;
import java.util.List;
import org.junit.jupiter.api.Test;

class BuffersTest {
    @Test
    void alignedCallsBeginOnTheBoundaryAndEndWithinTheBuffers() {
        long alignmentBytes = 2 << 20;
        Workload work = new Workload(new AllGather(), DataType.INT32, ReduceOp.SUM, 0, 1024, 1, false);
        Job job = new SingleProcess();
        Communicator communicator =
                new ThreadBackend().connect(job, List.of(new HostMemory()), BackendOptions.plain("host", 1));
        RankGroup group = new RankGroup(job, job, communicator, 0, new Progress(""), true);

        try (Buffers buffers = new Buffers(group, Algorithms.LIBRARY, work.bytes(), 0, alignmentBytes)) {
            Call plain = buffers.calls(communicator, work, 1).getFirst();
            Call aligned =
                    buffers.alignedCalls(communicator, work, alignmentBytes).getFirst();

            assertThat(aligned.sendAddress() % alignmentBytes).isZero();
            assertThat(aligned.receiveAddress() % alignmentBytes).isZero();
            assertThat(aligned.sendAddress() - plain.sendAddress()).isBetween(0L, alignmentBytes);
            assertThat(aligned.receiveAddress() - plain.receiveAddress()).isBetween(0L, alignmentBytes);
        }
    }
}
