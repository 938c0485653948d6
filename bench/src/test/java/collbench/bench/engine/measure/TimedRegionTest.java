package collbench.bench.engine.measure;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.engine.RankGroup;
import collbench.bench.engine.timing.BatchPass;
import collbench.bench.engine.timing.CacheFlushing;
import collbench.bench.engine.timing.Jmh;
import collbench.bench.engine.timing.RotatingTensor;
import collbench.bench.engine.timing.TailPass;
import collbench.bench.engine.timing.TimedLoop;
import collbench.bench.engine.watch.Progress;
import collbench.core.algorithm.Algorithm;
import collbench.core.algorithm.Algorithms;
import collbench.core.backend.BackendOptions;
import collbench.core.backend.Communicator;
import collbench.core.backend.Job;
import collbench.core.backend.Operation;
import collbench.core.collective.AllReduce;
import collbench.core.collective.Call;
import collbench.core.collective.Workload;
import collbench.core.data.DataType;
import collbench.core.data.ReduceOp;
import collbench.core.host.HostMemory;
import collbench.core.job.SingleProcess;
import collbench.core.job.Team;
import collbench.core.result.PerRank;
import collbench.core.result.Point;
import collbench.core.threads.ThreadBackend;
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimedRegionTest {
    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3})
    void aBatchRotatesFromTheStartAndAllocatesNothing(int blocking) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        RankGroup worker = worker();
        int[] slots = new int[6];
        Operation recording = slot -> {
            System.arraycopy(slots, 1, slots, 0, slots.length - 1);
            slots[slots.length - 1] = slot;
        };
        TimedLoop loop = new TimedLoop(recording, worker.communicator(), worker, 3, 2, blocking, 4);
        loop.runNs();
        long before = threads.getCurrentThreadAllocatedBytes();
        loop.runNs();
        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isZero();
        assertThat(slots).containsExactly(0, 1, 2, 3, 0, 1);
    }

    @Test
    void eachBatchStartsWithAFlushAndTakesTurnsOnTheTwoPositions() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        RankGroup worker = worker();
        StringBuilder events = new StringBuilder(100);
        Operation rotating = new RotatingTensor(
                slot -> events.append('a').append(slot),
                slot -> events.append('b').append(slot));
        Operation flushing = new CacheFlushing(rotating, RotatingTensor.SLOTS, 3, List.of(() -> events.append('F')));
        TimedLoop loop = new TimedLoop(flushing, worker.communicator(), worker, 5, 1, 0, CacheFlushing.SLOTS);
        loop.runNs();
        long before = threads.getCurrentThreadAllocatedBytes();
        loop.runNs();
        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isZero();
        assertThat(events).hasToString("Fa0b0a0Fb0a0".repeat(2));
    }

    @Test
    void aRotatingTensorsSecondPositionLies192MibOn() {
        RankGroup worker = worker();
        Workload work = new Workload(new AllReduce(), DataType.FLOAT, ReduceOp.SUM, 0, 256, 1, false);
        try (Buffers buffers = new Buffers(worker, Algorithms.LIBRARY, 1024, 0, RotatingTensor.DISTANCE_BYTES)) {
            Call near = buffers.calls(worker.communicator(), work, 1).getFirst();
            Call far = buffers.farCalls(worker.communicator(), work).getFirst();

            assertThat(far.sendAddress() - near.sendAddress()).isEqualTo(201_326_592);
            assertThat(far.receiveAddress() - near.receiveAddress()).isEqualTo(201_326_592);
        }
    }

    @Test
    void aSingleOperationWithAGarbageCollectionIsNoTail() {
        RankGroup worker = worker();
        int[] calls = {0};
        Operation collecting = _ -> {
            if (calls[0]++ == 1) {
                System.gc();
            }
        };
        TailPass pass = new TailPass(collecting, worker, 1, 3, 0, Long.MAX_VALUE);
        Jmh.run(TailPass.mostInvocations(3), List.of(() -> pass));
        assertThat(pass.repeats()).isPositive().isEqualTo(calls[0] - 3);
        assertThat(pass.samplesNs().getFirst()).hasSize(3);
    }

    @Test
    void skippedSamplesAreLeftOutAndDoNotUseUpTheBudget() {
        int[] issued = {0};
        TailPass pass = new TailPass(_ -> issued[0]++, worker(), 1, 100, 5, 0);

        Jmh.run(TailPass.mostInvocations(105), List.of(() -> pass));

        assertThat(pass.samplesNs().getFirst()).hasSize(1);
        assertThat(issued[0] - pass.repeats()).isEqualTo(6);
    }

    /** Only the watchdog knows the user's limit, which may be hours. */
    @Test
    void ourOwnAlgorithmsGetNoDeadlineThatAWatchdogCouldOutlast() {
        List<Object> deadlines = new ArrayList<>();
        Algorithm recording = (Algorithm) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Algorithm.class}, (self, _, arguments) -> {
                    deadlines.add(arguments[2]);
                    return self;
                });

        worker().join(recording);

        assertThat(deadlines).containsExactly(Duration.ofDays(365));
    }

    private static RankGroup worker() {
        Job job = new SingleProcess();
        Communicator communicator =
                new ThreadBackend().connect(job, List.of(new HostMemory()), BackendOptions.plain("host", 1));
        return new RankGroup(job, job, communicator, 0, new Progress(""), true);
    }

    @Test
    void anOperationLastsAsLongAsItsSlowestRankAndEachRankKeepsItsOwnFigures() {
        Workload work = new Workload(new AllReduce(), DataType.FLOAT, ReduceOp.SUM, 0, 2, 2, false);
        long[][] samplesNs = {{1000, 100, 100}, {100, 2000, 200}};
        List<Object> merged = Team.run(new SingleProcess(), 2, job -> {
            PointAssembler figures = new PointAssembler(job, work, "library", false);
            Latencies slowest = figures.slowestRanks(List.of(samplesNs[job.member()]));
            return Arrays.asList(
                    slowest.percentileUs(50),
                    slowest.percentileUs(99),
                    figures.perRank(job.member() + 1, List.of(samplesNs[job.member()])));
        });
        assertThat(merged)
                .containsExactly(1.0, null, new PerRank(List.of(1.0, 2.0), List.of(0.1, 0.2), List.of(1.0, 2.0)));
    }

    @Test
    void aPointsFiguresComeFromTheMedianBatch() {
        Job job = new SingleProcess();
        BatchPass pass = new BatchPass(
                job,
                1,
                BatchPass.Limits.adaptive(0),
                List.of(new TimedLoop(_ -> {}, worker().communicator(), worker(), 1, 1, 0, 1)));
        for (long batchNs : new long[] {90_000, 10_000, 50_000, 30_000}) {
            pass.contender(0).job().add(batchNs);
            pass.contender(0).own().add(batchNs);
        }
        Workload work = new Workload(new AllReduce(), DataType.FLOAT, ReduceOp.SUM, 0, 1000, 4, false);

        Point point = new PointAssembler(job, work, "library", false)
                .point(pass, 20, List.of(new long[0]), 0, Optional.empty(), Optional.empty());

        assertThat(point.timeUs()).isEqualTo(2);
        assertThat(point.algbwGbS()).isEqualTo(2);
        assertThat(point.busbwGbS()).isEqualTo(3);
    }
}
