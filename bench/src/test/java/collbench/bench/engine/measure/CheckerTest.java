package collbench.bench.engine.measure;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.engine.RankGroup;
import collbench.bench.engine.watch.Progress;
import collbench.core.algorithm.Algorithms;
import collbench.core.backend.BackendOptions;
import collbench.core.backend.Communicator;
import collbench.core.backend.Operation;
import collbench.core.collective.AllGather;
import collbench.core.collective.Call;
import collbench.core.collective.Workload;
import collbench.core.data.DataType;
import collbench.core.data.ReduceOp;
import collbench.core.data.TestData;
import collbench.core.host.HostMemory;
import collbench.core.job.SingleProcess;
import collbench.core.job.Team;
import collbench.core.result.WrongElement;
import collbench.core.threads.ThreadBackend;
import java.util.List;
import org.junit.jupiter.api.Test;

/** An all_gather of four ints from each of two ranks. */
class CheckerTest {
    private static final Workload WORK = new Workload(new AllGather(), DataType.INT32, ReduceOp.SUM, 0, 4, 2, false);

    /** What follows a first, sound round. */
    private interface Sequel {
        void run(Checker checker, List<Call> calls);
    }

    @Test
    void aSoundRoundHasNothingWrong() {
        assertThat(verifyAfter((_, _) -> {}).wrong()).isZero();
    }

    @Test
    void theLastRoundsOutputDoesNotPassForThisOnes() {
        assertThat(verifyAfter((checker, calls) -> checker.fill(calls, false)).wrong())
                .isEqualTo(16);
    }

    @Test
    void outputThatWasNeverWrittenIsCountedOnAllRanks() {
        Checker.Validation found = verifyAfter((checker, calls) -> checker.fill(calls, true));

        assertThat(found.wrong()).isEqualTo(16);
        assertThat(found.first().orElseThrow().actual())
                .isEqualTo(Integer.toString((int) (0x01010101L * (TestData.POISON & 0xff))));
    }

    @Test
    void theVeryLastElementIsCheckedAndNamed() {
        Checker.Validation found = verifyAfter((_, calls) -> {
            if (calls.getFirst().rank() == 1) {
                new HostMemory()
                        .set(calls.getFirst().receiveAddress() + 7 * Integer.BYTES, Integer.BYTES, TestData.POISON);
            }
        });

        assertThat(found.wrong()).isEqualTo(1);
        assertThat(found.first())
                .get()
                .extracting(WrongElement::rank, WrongElement::index)
                .containsExactly(1, 7L);
    }

    private static Checker.Validation verifyAfter(Sequel sequel) {
        return Team.run(new SingleProcess(), 2, job -> {
            Communicator communicator =
                    new ThreadBackend().connect(job, List.of(new HostMemory()), BackendOptions.plain("host", 2));
            RankGroup group = new RankGroup(job, job, communicator, job.member(), new Progress(""), true);
            try (Buffers buffers = new Buffers(group, Algorithms.LIBRARY, WORK.bytes(), 0)) {
                List<Call> calls = buffers.calls(communicator, WORK, 1);
                Checker checker = new Checker(group, WORK);
                checker.fill(calls, true);
                job.barrier();
                try (Operation gather = Algorithms.LIBRARY.prepare(communicator, calls)) {
                    gather.issue(0);
                    communicator.await();
                    job.barrier();
                }
                sequel.run(checker, calls);
                return checker.verify(calls);
            }
        });
    }
}
