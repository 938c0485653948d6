package collbench.core.algorithm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import collbench.core.BenchException;
import collbench.core.ExitStatus;
import collbench.core.backend.Operation;
import collbench.core.collective.Call;
import collbench.core.collective.Workload;
import collbench.core.data.DataType;
import collbench.core.data.ReduceOp;
import collbench.core.host.HostMemory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DirectTest {
    private static final int OPERATIONS = 12_000;

    @ParameterizedTest
    @ValueSource(strings = {"0 0", "0 0 0 0 0", "0 1 0 1 1"})
    void backToBackOperationsWithChangingDataAndRandomDelaysAreAllRight(String nodeOfThread) {
        Cluster cluster = Cluster.onNodes(
                Stream.of(nodeOfThread.split(" ")).map(Integer::valueOf).toList(), 1);
        assertThat(stress(cluster, OPERATIONS, 700)).containsOnly(0L);
    }

    @Test
    void aRankThatNeverComesIsNamedOnceThePatienceIsSpent() {
        Cluster cluster = new Cluster(List.of(0, 0), 1, _ -> new HostMemory(), Duration.ofMillis(100));

        List<Optional<BenchException>> failures = cluster.run(Algorithms.DIRECT, 64, worker -> {
            try (Operation operation =
                    worker.algorithm().prepare(worker.communicator(), worker.calls(sum(2, 2, false), 0, 1))) {
                if (worker.job().member() == 0) {
                    operation.issue(0);
                }
                return Optional.empty();
            } catch (BenchException failure) {
                return Optional.of(failure);
            }
        });

        assertThat(failures.getFirst().orElseThrow()).hasMessageContaining("for rank 1");
        assertThat(failures.getFirst().orElseThrow().status()).isEqualTo(ExitStatus.TIMEOUT);
    }

    @Test
    void ordinaryBuffersAreRefusedWithTheReason() {
        List<Optional<String>> refusals = Cluster.oneNode(1)
                .run(
                        Algorithms.LIBRARY,
                        8,
                        worker -> Algorithms.DIRECT.refusal(worker.communicator(), sum(2, 1, false)));

        assertThat(refusals.getFirst().orElseThrow()).contains("allocated for sharing");
    }

    @Test
    void leavingUnmapsEverySharedBuffer() {
        long before = sharedMappings();
        List<Long> during = Cluster.oneNode(3).run(Algorithms.DIRECT, 64, _ -> sharedMappings());

        assertThat(during).containsOnly(before + 9);
        assertThat(sharedMappings()).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 5000})
    void issuingAllocatesNothing(int count) {
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        List<Long> allocated = Cluster.oneNode(2).run(Algorithms.DIRECT, 8L * count, worker -> {
            try (Operation operation =
                    worker.algorithm().prepare(worker.communicator(), worker.calls(sum(count, 2, false), 0, 1))) {
                long leastBytes = Long.MAX_VALUE;
                for (int batch = 0; batch < 40; batch++) {
                    long before = threads.getCurrentThreadAllocatedBytes();
                    for (int i = 0; i < 100; i++) {
                        operation.issue(0);
                    }
                    leastBytes = Math.min(leastBytes, threads.getCurrentThreadAllocatedBytes() - before);
                }
                return leastBytes;
            }
        });

        assertThat(allocated).containsOnly(0L);
    }

    /**
     * One-shot and two-shot operations of both collectives follow each other at random, with nothing between them that
     * would line the ranks up. Returns each rank's count of wrong elements.
     */
    static List<Long> stress(Cluster cluster, int operations, int longCount) {
        int ranks = cluster.ranks();
        List<Workload> works = new ArrayList<>();
        for (int count : new int[] {3, 20, longCount}) {
            for (boolean inPlace : new boolean[] {false, true}) {
                works.add(sum(count, ranks, inPlace));
                works.add(new Workload(Trial.ALL_GATHER, DataType.INT64, ReduceOp.SUM, 0, count, ranks, inPlace));
            }
        }
        return cluster.run(Algorithms.DIRECT, 8L * longCount * ranks, worker -> {
            List<Call> calls = works.stream()
                    .map(work -> worker.calls(work, 0, 1).getFirst())
                    .toList();
            List<Operation> prepared = calls.stream()
                    .map(call -> worker.algorithm().prepare(worker.communicator(), List.of(call)))
                    .toList();
            MemorySegment host = Arena.ofAuto().allocate(JAVA_LONG, (long) longCount * ranks);
            SplittableRandom agreed = new SplittableRandom(1);
            SplittableRandom own = new SplittableRandom(2 + worker.job().member());
            long wrong = 0;
            for (int turn = 0; turn < operations; turn++) {
                int pick = agreed.nextInt(calls.size());
                Call call = calls.get(pick);
                long count = call.work().count();
                for (int i = 0; i < count; i++) {
                    host.setAtIndex(JAVA_LONG, i, value(turn, i) * (call.rank() + 1));
                }
                dawdle(own);
                worker.memory(0).upload(call.sendAddress(), host.asSlice(0, 8 * count));
                prepared.get(pick).issue(0);
                dawdle(own);
                worker.memory(0).download(host.asSlice(0, call.work().bytes()), call.receiveAddress());
                for (int i = 0; i < call.work().receiveCount(); i++) {
                    long factor = call.work().collective().reduces() ? ranks * (ranks + 1L) / 2 : i / count + 1;
                    wrong += host.getAtIndex(JAVA_LONG, i) == value(turn, i % count) * factor ? 0 : 1;
                }
            }
            worker.communicator().await();
            worker.job().barrier();
            prepared.forEach(Operation::close);
            return wrong;
        });
    }

    private static long value(int turn, long index) {
        return (turn + 1) * 0x9E3779B97F4A7C15L + index;
    }

    @SuppressWarnings("ThreadPriorityCheck") // Upsetting the schedule is the point.
    private static void dawdle(SplittableRandom random) {
        int draw = random.nextInt(100);
        if (draw == 0) {
            LockSupport.parkNanos(random.nextInt(200_000));
        } else if (draw < 20) {
            Thread.yield();
        }
    }

    static Workload sum(long count, int ranks, boolean inPlace) {
        return new Workload(Trial.ALL_REDUCE, DataType.INT64, ReduceOp.SUM, 0, count, ranks, inPlace);
    }

    private static long sharedMappings() {
        try (Stream<String> maps = Files.lines(Path.of("/proc/self/maps"))) {
            return maps.filter(line -> line.contains("memfd:collbench")).count();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
