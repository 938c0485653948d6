package collbench.bench.engine.timing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import collbench.bench.engine.timing.BatchPass.Limits;
import collbench.core.BenchException;
import collbench.core.backend.Job;
import collbench.core.job.SingleProcess;
import collbench.core.job.Team;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntToLongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BatchPassTest {
    private static final long SECOND_NS = 1_000_000_000;
    private static final Limits AMPLE = new Limits(BatchPass.FEWEST_BATCHES, 50, Long.MAX_VALUE, true);

    @Test
    void steadyBatchesStopAtSix() {
        Samples times = run(new SingleProcess(), 1, AMPLE, _ -> 100 * SECOND_NS)
                .contender(0)
                .job();
        assertThat(times.count()).isEqualTo(6);
        assertThat(times.converged()).isTrue();
    }

    @Test
    void aSlowBatchIsKeptAndOnlyMakesThePassLonger() {
        Samples times = run(new SingleProcess(), 1, AMPLE, call -> call == 2 ? 1000 * SECOND_NS : 100 * SECOND_NS)
                .contender(0)
                .job();
        assertThat(times.count()).isEqualTo(9);
        assertThat(times.medianNs()).isEqualTo(100e9);
        assertThat(times.meanNs()).isEqualTo(200e9);
        assertThat(times.slowestNs()).isEqualTo(1000 * SECOND_NS);
    }

    @Test
    void aSpentBudgetEndsAPassThatHasNotConverged() {
        Samples times = run(new SingleProcess(), 1, new Limits(6, 50, 0, true), call -> (100 + 10L * call) * SECOND_NS)
                .contender(0)
                .job();
        assertThat(times.count()).isEqualTo(6);
        assertThat(times.converged()).isFalse();
    }

    @Test
    void aBatchWithAGarbageCollectionIsRepeatedButNotForEver() {
        BatchPass pass = run(new SingleProcess(), 1, Limits.ONE_BATCH, _ -> {
            System.gc();
            return 1000;
        });
        assertThat(pass.repeats()).isEqualTo(10);
        assertThat(pass.contender(0).job().count()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({"0,200", "1,300", "2,100", "3,600"})
    void ranksAreCombinedAsAskedFor(int average, long seconds) {
        long[] byRank = {200, 100, 600};
        BatchPass pass = Team.run(
                new SingleProcess(),
                3,
                job -> run(job, average, Limits.ONE_BATCH, _ -> byRank[job.member()] * SECOND_NS));
        assertThat(pass.contender(0).job().medianNs()).isEqualTo(seconds * 1e9);
    }

    @Test
    void aFailureComesThroughJmhAsItIs() {
        BenchException failure = BenchException.badEnvironment("the link is down");
        assertThatThrownBy(() -> run(new SingleProcess(), 1, AMPLE, _ -> {
                    throw failure;
                }))
                .isSameAs(failure);
    }

    @Test
    void theIntervalHoldsTheTrueMedianNineteenTimesInTwenty() {
        SplittableRandom random = new SplittableRandom(3);
        for (int count : new int[] {6, 8, 9, 20, 100}) {
            int held = 0;
            for (int trial = 0; trial < 2000; trial++) {
                Samples samples = new Samples(count);
                random.longs(count, 0, 1_000_000).forEach(samples::add);
                held += samples.lowNs() <= 500_000 && 500_000 <= samples.highNs() ? 1 : 0;
            }
            assertThat(held).as("%d batches", count).isBetween(1880, 1995);
        }
    }

    /** The batches claim to take minutes, so that the test JVM's own compilers never count as a disturbance. */
    private static BatchPass run(Job job, int average, Limits limits, IntToLongFunction timeOfCall) {
        Thread caller = Thread.currentThread();
        Batch batch = new Batch() {
            private int calls;

            @Override
            public long runNs() {
                assertThat(Thread.currentThread()).isSameAs(caller);
                return timeOfCall.applyAsLong(calls++);
            }

            @Override
            public long issueNs() {
                return 0;
            }
        };
        BatchPass pass = new BatchPass(job, average, limits, List.of(batch));
        Jmh.run(limits.mostInvocations(1), List.of(() -> pass));
        return pass;
    }
}
