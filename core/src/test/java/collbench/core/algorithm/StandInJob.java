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
record StandInJob(int member, Exchange exchange, Supplier<Job> ownNode) implements Job {
    record Exchange(Phaser phaser, AtomicReferenceArray<Object> offers) {
        Exchange(int members) {
            this(new Phaser(members), new AtomicReferenceArray<>(members));
        }
    }

    static List<Job> onNodes(List<Integer> nodeOfMember) {
        Exchange world = new Exchange(nodeOfMember.size());
        Map<Integer, Exchange> nodes = new HashMap<>();
        List<Job> jobs = new ArrayList<>();
        for (int node : nodeOfMember) {
            Exchange exchange =
                    nodes.computeIfAbsent(node, _ -> new Exchange(Collections.frequency(nodeOfMember, node)));
            int localRank = Collections.frequency(nodeOfMember.subList(0, jobs.size()), node);
            jobs.add(new StandInJob(jobs.size(), world, () -> within(localRank, exchange)));
        }
        return jobs;
    }

    private static Job within(int localRank, Exchange node) {
        return new StandInJob(localRank, node, () -> within(localRank, node));
    }

    @Override
    public int size() {
        return exchange.offers.length();
    }

    @Override
    public void barrier() {
        exchange.phaser.arriveAndAwaitAdvance();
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
        exchange.offers.set(member, mine);
        barrier();
        List<T> all = IntStream.range(0, size())
                .mapToObj(i -> (T) exchange.offers.get(i))
                .toList();
        barrier();
        return all;
    }
}
