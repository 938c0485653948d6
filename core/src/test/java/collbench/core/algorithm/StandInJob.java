package collbench.core.algorithm;

import static org.assertj.core.api.Assertions.within;

import collbench.core.backend.Job;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A job of threads whose {@link #node} splits them as if they ran on several hosts. */
record StandInJob(int member, Table table, Supplier<Job> ownNode) implements Job {
    record Table(Phaser phaser, AtomicReferenceArray<Object> offers) {
        Table(int members) {
            this(new Phaser(members), new AtomicReferenceArray<>(members));
        }
    }

    static List<Job> onNodes(List<Integer> nodeOfMember) {
        Table world = new Table(nodeOfMember.size());
        Map<Integer, Table> nodes = new HashMap<>();
        List<Job> jobs = new ArrayList<>();
        for (int node : nodeOfMember) {
            Table table = nodes.computeIfAbsent(node, _ -> new Table(Collections.frequency(nodeOfMember, node)));
            int seat = Collections.frequency(nodeOfMember.subList(0, jobs.size()), node);
            jobs.add(new StandInJob(jobs.size(), world, () -> within(seat, table)));
        }
        return jobs;
    }

    private static Job within(int seat, Table node) {
        return new StandInJob(seat, node, () -> within(seat, node));
    }

    @Override
    public int size() {
        return table.offers.length();
    }

    @Override
    public void barrier() {
        table.phaser.arriveAndAwaitAdvance();
    }

    @Override
    public void allReduce(long[] values, Fold fold) {
        List<long[]> all = everybodys(values.clone());
        System.arraycopy(all.getFirst(), 0, values, 0, values.length);
        for (long[] other : all.subList(1, size())) {
            for (int i = 0; i < values.length; i++) {
                values[i] = fold == Fold.SUM ? values[i] + other[i] : Math.max(values[i], other[i]);
            }
        }
    }

    @Override
    public List<byte[]> gather(byte[] mine) {
        return everybodys(mine).subList(0, member == 0 ? size() : 0);
    }

    @Override
    public byte[] broadcast(byte[] mine) {
        return everybodys(mine).getFirst();
    }

    @Override
    public <T> T shareInProcess(Supplier<T> maker) {
        return everybodys(member == 0 ? maker.get() : null).getFirst();
    }

    @Override
    public Job split(int colour) {
        throw new UnsupportedOperationException("no algorithm splits its group");
    }

    @Override
    public Job node() {
        return ownNode.get();
    }

    @SuppressWarnings("unchecked") // Every member is in the same call.
    private <T> List<T> everybodys(T mine) {
        table.offers.set(member, mine);
        barrier();
        List<T> all = IntStream.range(0, size())
                .mapToObj(i -> (T) table.offers.get(i))
                .toList();
        barrier();
        return all;
    }
}
