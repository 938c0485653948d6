package collbench.bench.contract;

import collbench.bench.engine.RankGroup;
import collbench.core.BenchException;
import collbench.core.backend.Allocation;
import collbench.core.backend.Backend;
import collbench.core.backend.Communicator;
import collbench.core.backend.Member;
import collbench.core.backend.Memory;
import collbench.core.backend.Operation;
import collbench.core.backend.Reducer;
import collbench.core.collective.AllReduce;
import collbench.core.collective.Call;
import collbench.core.collective.Workload;
import collbench.core.data.DataType;
import collbench.core.data.Pattern;
import collbench.core.data.ReduceOp;
import collbench.core.data.TestData;
import collbench.core.gpu.GpuMemory;
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.stream.IntStream;

/** What only memory on a GPU, and a library that runs on its streams, must do. */
final class GpuContract {
    private static final long BEYOND_32_BITS = (1L << 32) + 4099;
    private static final int COUNT = 1003;

    private GpuContract() {}

    static void check(RankGroup worker, Backend backend) {
        Communicator communicator = worker.communicator();
        if (!(communicator.members().getFirst().memory() instanceof GpuMemory memory)) {
            return;
        }
        worker.progress().phase("checking the kernels");
        // Every rank has the same kernels, and in a larger job they would only wait for this one.
        if (communicator.size() == 1) {
            ReducerContract.check(memory);
            checkShortStretches(memory);
            checkBeyond32Bits(memory);
        }
        if (backend.features().contains(Backend.Feature.GRAPHS) && isNewEnoughForGraphs(communicator)) {
            checkGraphAndAllocation(worker);
        }
    }

    /** The kernels work on packs of 16 bytes, and must neither miss the last element nor count its neighbours. */
    private static void checkShortStretches(GpuMemory memory) {
        try (Allocation space = memory.allocate(256)) {
            for (DataType type : List.of(DataType.INT8, DataType.HALF, DataType.FLOAT, DataType.DOUBLE)) {
                Pattern pattern = TestData.moved(type, 1).of(0);
                for (long count : new long[] {1, 3, 17}) {
                    long unaligned = space.address() + type.bytes();
                    memory.set(space.address(), space.bytes(), TestData.POISON);
                    memory.fill(unaligned, count - 1, pattern);
                    Memory.Mismatches found = memory.compare(unaligned, count, pattern);
                    Contract.expect(
                            found.equals(new Memory.Mismatches(1, count - 1)),
                            () -> "the last of " + count + " " + type.label() + " elements gave " + found);
                }
            }
        }
    }

    private static void checkBeyond32Bits(GpuMemory memory) {
        if (memory.largestMessageBytes(1) < BEYOND_32_BITS) {
            return;
        }
        try (Allocation space = memory.allocate(BEYOND_32_BITS)) {
            Pattern pattern = TestData.moved(DataType.INT8, 1).of(0);
            long last = BEYOND_32_BITS - 1;
            memory.fill(space.address(), BEYOND_32_BITS, pattern);
            memory.set(space.address() + last, 1, TestData.POISON);
            Memory.Mismatches one = memory.compare(space.address(), BEYOND_32_BITS, pattern);
            Contract.expect(one.equals(new Memory.Mismatches(1, last)), () -> "past 4 GiB, one byte gave " + one);
            memory.set(space.address(), BEYOND_32_BITS, TestData.POISON);
            Memory.Mismatches all = memory.compare(space.address(), BEYOND_32_BITS, pattern);
            Contract.expect(all.equals(new Memory.Mismatches(BEYOND_32_BITS, 0)), () -> "all bytes gave " + all);
        }
    }

    /** An old driver or library must refuse them by name. */
    private static boolean isNewEnoughForGraphs(Communicator communicator) {
        try {
            communicator.capture(() -> {}).close();
            return true;
        } catch (BenchException refusal) {
            Contract.expect(refusal.getMessage().startsWith("-G needs "), refusal::getMessage);
            return false;
        }
    }

    /** A graph works on the data that is there when it is launched, and nothing on the timed path allocates. */
    private static void checkGraphAndAllocation(RankGroup worker) {
        Communicator communicator = worker.communicator();
        List<Member> members = communicator.members();
        Workload work =
                new Workload(new AllReduce(), DataType.FLOAT, ReduceOp.SUM, 0, COUNT, communicator.size(), false);
        TestData data = TestData.reduced(work.type(), work.type().codec(), work.op(), work.ranks());
        List<Allocation> buffers = communicator.allocate(2 * work.bytes());
        List<Call> calls = IntStream.range(0, members.size())
                .mapToObj(local -> communicator.call(
                        work,
                        local,
                        buffers.get(local).address(),
                        buffers.get(local).address() + work.bytes(),
                        1))
                .toList();
        try (Operation plain = communicator.prepare(calls);
                Operation graph = communicator.capture(() -> plain.issue(0))) {
            for (int local = 0; local < members.size(); local++) {
                Member member = members.get(local);
                member.memory().fill(calls.get(local).sendAddress(), COUNT, data.of(member.rank()));
            }
            graph.issue(0);
            communicator.await();
            for (int local = 0; local < members.size(); local++) {
                long wrong = members.get(local)
                        .memory()
                        .compare(calls.get(local).receiveAddress(), COUNT, data.of(TestData.REDUCED))
                        .count();
                Contract.expect(wrong == 0, () -> "a graph left " + wrong + " wrong elements");
            }

            Memory memory = members.getFirst().memory();
            Reducer reducer = memory.reducer(work.type(), work.op());
            long from = calls.getFirst().sendAddress();
            long to = calls.getFirst().receiveAddress();
            long allocated = leastAllocatedBytes(() -> {
                communicator.stopwatch().start();
                plain.issue(0);
                graph.issue(0);
                memory.copy(to, from, work.bytes());
                reducer.combine(to, to, from, COUNT);
                communicator.stopwatch().stop();
                communicator.stopwatch().elapsedNs(0);
                memory.synchronize();
            });
            Contract.expect(allocated == 0, () -> "the timed path allocates " + allocated + " bytes");
        }
        worker.job().barrier();
        buffers.forEach(Allocation::close);
    }

    /** The least of several runs, since linking a call allocates once. */
    private static long leastAllocatedBytes(Runnable timed) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long least = Long.MAX_VALUE;
        for (int run = 0; run < 20; run++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            timed.run();
            least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
        }
        return least;
    }
}
