package collbench.bench.experiment.locate;

import static java.util.Objects.requireNonNull;

import collbench.bench.engine.RankAffinity;
import collbench.bench.engine.RankGroup;
import collbench.bench.engine.RunEvent;
import collbench.bench.engine.RunListener;
import collbench.bench.engine.Session;
import collbench.bench.engine.timing.Batch;
import collbench.bench.engine.timing.BatchPass;
import collbench.bench.engine.timing.BatchPass.Limits;
import collbench.bench.engine.timing.Jmh;
import collbench.bench.engine.timing.Pass;
import collbench.bench.engine.timing.Samples;
import collbench.bench.engine.timing.TimedLoop;
import collbench.core.Sizes;
import collbench.core.backend.Allocation;
import collbench.core.backend.Communicator;
import collbench.core.backend.Operation;
import collbench.core.backend.Transfers;
import collbench.core.result.Survey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * The real fabric: times pairs of ranks that send each other a message at once, on any communicator. The worker that
 * leads says who meets whom, and the others {@link #follow}.
 */
final class Exchanges implements Fabric {
    /** An empty one dismisses the workers. */
    private record Turn(List<Integer> peerOfRank) {}

    private record Times(List<Double> ofSizeUs) {}

    private static final int NOBODY = -1;
    private static final int MOST_ITERATIONS = 20;
    private static final double WAIT_FOR_CORE_US = 2000;
    /** A throttled link may take a second for each batch, and three already have a median. */
    private static final Limits LIMITS = new Limits(3, 40, 40_000_000, false);

    private static final Limits JIT_WARMUP = new Limits(1, 600, 400_000_000, false);

    private final Session session;
    private final RunListener listener;
    private final RankGroup group;
    private final Communicator communicator;
    private final List<Long> sizesBytes;
    private final int ranksPerWorker;
    private final long batchBytes;
    private final List<Allocation> send;
    private final List<Allocation> receive;
    private final boolean ranksShareCores;
    private final PairsSoFar soFar;
    private boolean warm;

    /** Every worker calls this together. */
    Exchanges(Session session, RunListener listener, List<Long> sizesBytes) {
        this.session = session;
        this.listener = listener;
        this.group = session.world();
        this.communicator = group.communicator();
        this.sizesBytes = sizesBytes;
        this.soFar = new PairsSoFar(sizesBytes);
        this.ranksPerWorker = communicator.members().size();
        this.batchBytes = communicator.members().getFirst().memory().onHost() ? 1L << 20 : 256L << 20;
        this.ranksShareCores = RankAffinity.anyShareCores(session);
        group.progress().phase("allocating buffers of " + Sizes.format(sizesBytes.getLast()));
        this.send = group.agree(() -> communicator.allocate(sizesBytes.getLast()));
        this.receive = group.agree(() -> communicator.allocate(sizesBytes.getLast()));
    }

    /** The scheduler may favour one pair of such ranks for seconds on end, which repeats do not show as noise. */
    @Override
    public double leastSlowdown() {
        return ranksShareCores ? 2.5 : Fabric.super.leastSlowdown();
    }

    /** On a shared core, the time of a short message is mostly the wait for its receiver to run. */
    @Override
    public double leastDelayUs() {
        return ranksShareCores ? WAIT_FOR_CORE_US : 0;
    }

    @Override
    public void announce(int round, String purpose) {
        listener.event(new RunEvent.Line("# round " + round + ": " + purpose));
    }

    @Override
    public void advanced(int done, int planned, String where) {
        listener.event(new RunEvent.Advanced(done, planned, "rounds " + where, Optional.empty()));
    }

    /** A thread that drives several ranks has one clock for them all, so their pairs take turns. */
    @Override
    public List<double[]> measure(List<RankPair> pairs) {
        Map<RankPair, double[]> timesUs = new HashMap<>();
        while (timesUs.size() < pairs.size()) {
            int[] peers = new int[communicator.size()];
            Arrays.fill(peers, NOBODY);
            BitSet busy = new BitSet();
            List<RankPair> turn = new ArrayList<>();
            for (RankPair pair : pairs) {
                if (!timesUs.containsKey(pair) && !busy.get(workerOf(pair.low())) && !busy.get(workerOf(pair.high()))) {
                    busy.set(workerOf(pair.low()));
                    busy.set(workerOf(pair.high()));
                    peers[pair.low()] = pair.high();
                    peers[pair.high()] = pair.low();
                    turn.add(pair);
                }
            }
            List<Times> all = takeTurn(tell(peers));
            for (RankPair pair : turn) {
                List<Double> one = all.get(workerOf(pair.low())).ofSizeUs;
                List<Double> other = all.get(workerOf(pair.high())).ofSizeUs;
                // If one direction is slow, only its receiver may notice.
                double[] slower = new double[sizesBytes.size()];
                Arrays.setAll(slower, size -> Math.max(one.get(size), other.get(size)));
                timesUs.put(pair, slower);
            }
        }
        List<double[]> inOrder =
                pairs.stream().map(pair -> requireNonNull(timesUs.get(pair))).toList();
        Survey survey = soFar.after(pairs, inOrder);
        session.record(result -> result.survey = survey);
        listener.event(new RunEvent.Checkpoint());
        return inOrder;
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
        return session.broadcast(new Turn(IntStream.of(peers).boxed().toList())).peerOfRank.stream()
                .mapToInt(Integer::intValue)
                .toArray();
    }

    /** Gives the leader each worker's time at each size. */
    private List<Times> takeTurn(int[] peers) {
        int[] mine = Arrays.copyOfRange(peers, group.rank(0), group.rank(ranksPerWorker));
        if (!warm) {
            group.progress().phase("warming up");
            Jmh.run(JIT_WARMUP.mostInvocations(1), List.of(() -> pass(mine, sizesBytes.getFirst(), 3, JIT_WARMUP)));
            warm = true;
        }
        List<BatchPass> passes = new ArrayList<>();
        Jmh.run(
                LIMITS.mostInvocations(1),
                sizesBytes.stream()
                        .<Supplier<? extends Pass>>map(bytes -> () -> {
                            group.progress().phase("timing pairs of ranks at " + Sizes.format(bytes));
                            passes.add(pass(mine, bytes, iterations(bytes), LIMITS));
                            return passes.getLast();
                        })
                        .toList());
        List<Double> timesUs = new ArrayList<>();
        for (int size = 0; size < passes.size(); size++) {
            // Waiting for a core only ever adds time, and to most batches.
            Samples own = passes.get(size).contender(0).own();
            double batchNs = ranksShareCores ? (double) own.fastestNs() : own.medianNs();
            timesUs.add(batchNs / 1e3 / iterations(sizesBytes.get(size)));
        }
        return session.gather(List.of(new Times(timesUs)));
    }

    private BatchPass pass(int[] peers, long bytes, int iterations, Limits limits) {
        // Libraries connect two ranks, and choose a protocol, when they first need to.
        long firstNs = group.job().max(loop(peers, bytes, 1).runNs());
        group.progress().expectBatchNs(firstNs * iterations);
        Batch batch = new InStep(loop(peers, sizesBytes.getFirst(), 1), loop(peers, bytes, iterations));
        return new BatchPass(group.job(), 0, limits, List.of(batch));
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
                    // Receiving first could let the peer's data start before our request to send has left. Its answer
                    // would then queue behind that data, and the two directions would take turns.
                    transfers.send(local, from[local], bytes, peers[local]);
                    transfers.receive(local, to[local], bytes, peers[local]);
                }
            }
            transfers.start();
            transfers.finish();
        };
        return new TimedLoop(exchange, communicator, group, iterations, 1, 0, 1);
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
