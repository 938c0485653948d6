package collbench.bench.locate;

import static java.util.Objects.requireNonNull;

import collbench.bench.cluster.Preflight;
import collbench.bench.cluster.Worker;
import collbench.bench.timing.Batch;
import collbench.bench.timing.BatchPass;
import collbench.bench.timing.BatchPass.Limits;
import collbench.bench.timing.Jmh;
import collbench.bench.timing.Pass;
import collbench.bench.timing.Samples;
import collbench.bench.timing.TimedLoop;
import collbench.core.Sizes;
import collbench.core.backend.Allocation;
import collbench.core.backend.Communicator;
import collbench.core.backend.Operation;
import collbench.core.backend.Transfers;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * The real fabric: times pairs of ranks that send each other a message at once, on any communicator. The worker that
 * leads says who meets whom, and the others {@link #follow}.
 */
final class Exchanges implements Fabric {
    private static final int NOBODY = -1;
    private static final int MOST_ITERATIONS = 20;
    /** A throttled link may take a second for each batch, and three already have a median. */
    private static final Limits LIMITS = new Limits(3, 40, 40_000_000, false);

    private static final Limits JIT_WARMUP = new Limits(1, 600, 400_000_000, false);

    private final Worker worker;
    private final Communicator communicator;
    private final List<Long> sizesBytes;
    private final int ranksPerWorker;
    private final long batchBytes;
    private final List<Allocation> send;
    private final List<Allocation> receive;
    private final boolean ranksShareCores;
    private boolean warm;

    /** Every worker calls this together. */
    Exchanges(Worker worker, List<Long> sizesBytes) {
        this.worker = worker;
        this.communicator = worker.communicator();
        this.sizesBytes = sizesBytes;
        this.ranksPerWorker = communicator.members().size();
        this.batchBytes = communicator.members().getFirst().memory().onHost() ? 1L << 20 : 256L << 20;
        this.ranksShareCores = Preflight.ranksShareCores(worker);
        worker.progress().phase("allocating buffers of " + Sizes.format(sizesBytes.getLast()));
        this.send = worker.agree(() -> communicator.allocate(sizesBytes.getLast()));
        this.receive = worker.agree(() -> communicator.allocate(sizesBytes.getLast()));
    }

    /** The scheduler may favour one pair of such ranks for seconds on end, which repeats do not show as noise. */
    @Override
    public double leastSlowdown() {
        return ranksShareCores ? 2.5 : Fabric.super.leastSlowdown();
    }

    @Override
    public void announce(int round, String purpose) {
        System.out.println("# round " + round + ": " + purpose);
    }

    /** A thread that drives several ranks has one clock for them all, so their pairs take turns. */
    @Override
    public List<double[]> measure(List<Pair> pairs) {
        Map<Pair, double[]> timesUs = new HashMap<>();
        while (timesUs.size() < pairs.size()) {
            int[] peers = new int[communicator.size()];
            Arrays.fill(peers, NOBODY);
            BitSet busy = new BitSet();
            List<Pair> turn = new ArrayList<>();
            for (Pair pair : pairs) {
                if (!timesUs.containsKey(pair) && !busy.get(workerOf(pair.low())) && !busy.get(workerOf(pair.high()))) {
                    busy.set(workerOf(pair.low()));
                    busy.set(workerOf(pair.high()));
                    peers[pair.low()] = pair.high();
                    peers[pair.high()] = pair.low();
                    turn.add(pair);
                }
            }
            List<byte[]> all = takeTurn(tell(peers));
            for (Pair pair : turn) {
                ByteBuffer one = ByteBuffer.wrap(all.get(workerOf(pair.low())));
                ByteBuffer other = ByteBuffer.wrap(all.get(workerOf(pair.high())));
                // If one direction is slow, only its receiver may notice.
                double[] slower = new double[sizesBytes.size()];
                Arrays.setAll(slower, _ -> Math.max(one.getDouble(), other.getDouble()));
                timesUs.put(pair, slower);
            }
        }
        return pairs.stream().map(pair -> requireNonNull(timesUs.get(pair))).toList();
    }

    /** On every worker but the one that leads, until that one calls {@link #dismiss}. */
    void follow() {
        for (int[] peers = tell(new int[0]); peers.length > 0; peers = tell(new int[0])) {
            takeTurn(peers);
        }
    }

    void dismiss() {
        tell(new int[0]);
    }

    void close() {
        send.forEach(Allocation::close);
        receive.forEach(Allocation::close);
    }

    /** Gives everybody the leader's list of each rank's peer. */
    private int[] tell(int[] peers) {
        ByteBuffer bytes = ByteBuffer.allocate(peers.length * Integer.BYTES);
        bytes.asIntBuffer().put(peers);
        IntBuffer told = ByteBuffer.wrap(worker.job().broadcast(bytes.array())).asIntBuffer();
        int[] all = new int[told.remaining()];
        told.get(all);
        return all;
    }

    /** Gives the leader each worker's time at each size. */
    private List<byte[]> takeTurn(int[] peers) {
        int[] mine = Arrays.copyOfRange(peers, worker.rank(0), worker.rank(ranksPerWorker));
        if (!warm) {
            worker.progress().phase("warming up");
            Jmh.run(JIT_WARMUP.mostInvocations(1), List.of(() -> pass(mine, sizesBytes.getFirst(), 3, JIT_WARMUP)));
            warm = true;
        }
        List<BatchPass> passes = new ArrayList<>();
        Jmh.run(
                LIMITS.mostInvocations(1),
                sizesBytes.stream()
                        .<Supplier<? extends Pass>>map(bytes -> () -> {
                            worker.progress().phase("timing pairs of ranks at " + Sizes.format(bytes));
                            passes.add(pass(mine, bytes, iterations(bytes), LIMITS));
                            return passes.getLast();
                        })
                        .toList());
        ByteBuffer timesUs = ByteBuffer.allocate(passes.size() * Double.BYTES);
        for (int size = 0; size < passes.size(); size++) {
            // Waiting for a core only ever adds time, and to most batches.
            Samples own = passes.get(size).contender(0).own();
            double batchNs = ranksShareCores ? (double) own.fastestNs() : own.medianNs();
            timesUs.putDouble(batchNs / 1e3 / iterations(sizesBytes.get(size)));
        }
        return worker.job().gather(timesUs.array());
    }

    private BatchPass pass(int[] peers, long bytes, int iterations, Limits limits) {
        // Libraries connect two ranks, and choose a protocol, when they first need to.
        long firstNs = worker.job().max(loop(peers, bytes, 1).runNs());
        worker.progress().expectBatchNs(firstNs * iterations);
        Batch batch = new InStep(loop(peers, sizesBytes.getFirst(), 1), loop(peers, bytes, iterations));
        return new BatchPass(worker.job(), 0, limits, List.of(batch));
    }

    /** It follows from the size alone, so that times of different rounds can be compared. */
    private int iterations(long bytes) {
        return Math.clamp(batchBytes / bytes, 1, MOST_ITERATIONS);
    }

    private TimedLoop loop(int[] peers, long bytes, int iterations) {
        Transfers transfers = communicator.transfers();
        long[] from = send.stream().mapToLong(Allocation::address).toArray();
        long[] to = receive.stream().mapToLong(Allocation::address).toArray();
        Operation exchange = _ -> {
            transfers.begin();
            for (int local = 0; local < peers.length; local++) {
                if (peers[local] != NOBODY) {
                    transfers.receive(local, to[local], bytes, peers[local]);
                    transfers.send(local, from[local], bytes, peers[local]);
                }
            }
            transfers.start();
            transfers.finish();
        };
        return new TimedLoop(exchange, communicator, worker, iterations, 1, 0, 1);
    }

    private int workerOf(int rank) {
        return rank / ranksPerWorker;
    }

    /** A slow host lets some ranks out of the job's barrier late, and their partners must not be charged the wait. */
    private record InStep(TimedLoop handshake, TimedLoop timed) implements Batch {
        @Override
        public long runNs() {
            handshake.runNs();
            return timed.runAtOnceNs();
        }

        @Override
        public long issueNs() {
            return timed.issueNs();
        }
    }
}
