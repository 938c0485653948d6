package collbench.bench.engine.measure;

import collbench.bench.engine.RankGroup;
import collbench.bench.engine.Records;
import collbench.core.backend.Job;
import collbench.core.backend.Member;
import collbench.core.backend.Memory;
import collbench.core.collective.Call;
import collbench.core.collective.Expected;
import collbench.core.collective.Workload;
import collbench.core.data.Codec;
import collbench.core.data.DataType;
import collbench.core.data.Pattern;
import collbench.core.data.TestData;
import collbench.core.result.WrongElement;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;

/** Fills a worker's buffers and checks what a collective made of them, for one type and operation. */
public final class Checker {
    /** Over all ranks of the job. */
    public record Validation(long wrong, Optional<WrongElement> first) {}

    private final RankGroup group;
    private final List<Member> members;
    private final Codec codec;
    private final TestData data;
    /** Moves the data on with each filling, so that a result left over from the last one is wrong. */
    private long shift;

    public Checker(RankGroup group, Workload work) {
        this.group = group;
        this.members = group.communicator().members();
        this.codec = members.getFirst().memory().codec(work.type());
        this.data = work.collective().reduces()
                ? TestData.reduced(work.type(), codec, work.op(), work.ranks())
                : TestData.moved(work.type(), work.ranks());
    }

    /** Writes the inputs of the first slot. With {@code poison}, whatever part of the output is not input is poisoned. */
    public void fill(List<Call> calls, boolean poison) {
        shift += 1009;
        for (int local = 0; local < calls.size(); local++) {
            Call call = calls.get(local);
            Workload work = call.work();
            Memory memory = members.get(local).memory();
            boolean hasInput = work.collective().hasInput(work, call.rank());
            boolean outputIsInput = hasInput && work.inPlace() && work.sendCount() >= work.receiveCount();
            if (poison && !outputIsInput) {
                memory.set(
                        call.receiveAddress(), work.receiveCount() * work.type().bytes(), TestData.POISON);
            }
            if (hasInput) {
                memory.fill(
                        call.sendAddress(),
                        work.sendCount(),
                        data.of(call.rank()).from(shift));
            }
        }
        members.forEach(member -> member.memory().synchronize());
    }

    /** Every worker calls it together, once the operation is complete. */
    public Validation verify(List<Call> calls) {
        long[] wrong = {0};
        Optional<WrongElement> first = Optional.empty();
        for (int local = 0; local < calls.size(); local++) {
            Call call = calls.get(local);
            Workload work = call.work();
            Memory memory = members.get(local).memory();
            for (Expected stretch : work.collective().expected(work, call.rank())) {
                long address =
                        call.receiveAddress() + stretch.offset() * work.type().bytes();
                Pattern right = data.of(stretch.source()).from(shift + stretch.sourceOffset());
                Memory.Mismatches found = memory.compare(address, stretch.count(), right);
                wrong[0] += found.count();
                if (found.count() > 0 && first.isEmpty()) {
                    long index = found.firstIndex();
                    String actual = codec.format(read(
                            memory, work.type(), address + index * work.type().bytes()));
                    first = Optional.of(new WrongElement(
                            group.rank(local), stretch.offset() + index, codec.format(right.bitsAt(index)), actual));
                }
            }
        }
        group.job().allReduce(wrong, Job.Fold.SUM);
        return new Validation(wrong[0], wrong[0] == 0 ? Optional.empty() : Records.first(group.job(), first));
    }

    private static long read(Memory memory, DataType type, long address) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment element = arena.allocate(type.bytes());
            memory.download(element, address);
            return type.read(element, 0);
        }
    }
}
