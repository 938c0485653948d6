package collbench.bench.experiment.certify;

import static java.util.Objects.requireNonNull;

import collbench.bench.engine.RankAffinity;
import collbench.bench.engine.RankGroup;
import collbench.bench.engine.RankList;
import collbench.bench.engine.RunEvent;
import collbench.bench.engine.RunListener;
import collbench.bench.engine.Session;
import collbench.bench.engine.measure.Buffers;
import collbench.bench.engine.measure.Checker;
import collbench.bench.engine.timing.Samples;
import collbench.bench.engine.timing.TimedLoop;
import collbench.core.Sizes;
import collbench.core.algorithm.Algorithms;
import collbench.core.backend.Communicator;
import collbench.core.backend.Job;
import collbench.core.backend.Operation;
import collbench.core.backend.Transfers;
import collbench.core.collective.AllGather;
import collbench.core.collective.Call;
import collbench.core.collective.Collective;
import collbench.core.collective.SendReceive;
import collbench.core.collective.Workload;
import collbench.core.data.DataType;
import collbench.core.data.ReduceOp;
import collbench.core.result.Check;
import collbench.core.result.Finding;
import collbench.core.result.WrongElement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The real fabric: times a collective on many groups at once. It is one in which a rank has to receive every byte that
 * counts, whatever the algorithm, and that no switch can reduce. Between hosts a group has one rank of each, so those bytes
 * come in through the host's ports. The worker that leads says who meets whom, and the others {@link #follow}.
 */
final class LoadedFabric implements ProbeFabric {
    /**
     * @param probe its place in the round; {@link #IDLE} for a rank that sits the round out
     * @param colour equal for the ranks of a group
     */
    private record Place(int probe, int colour) {}

    /** With no places it dismisses the workers. */
    private record Turn(int probes, boolean alone, List<Place> placeOfRank) {}

    private static final int IDLE = -1;
    private static final int SMALLEST_BLOCK_BYTES = 16;
    private static final int MOST_GROWTH = 16;
    private static final int FEWEST_SAMPLES = 3;
    private static final int MOST_SAMPLES = 20;
    private static final int LATENCY_SAMPLES = 5;
    private static final long BUDGET_NS = 200_000_000;

    private final Session session;
    private final RunListener listener;
    private final long minBytes;
    private final long maxBytes;
    private final Map<String, List<Integer>> ranksOfHost;
    private final boolean ranksShareCores;
    private final Buffers buffers;
    private int rounds;
    private boolean sawWrongData;

    /**
     * Every worker calls this together.
     *
     * @param hostOfRank needed on the worker that leads
     */
    LoadedFabric(Session session, RunListener listener, List<String> hostOfRank, long minBytes, long maxBytes) {
        this.session = session;
        this.listener = listener;
        this.minBytes = minBytes;
        this.maxBytes = maxBytes;
        this.ranksOfHost = new RankList(hostOfRank).group(hostOfRank::get);
        this.ranksShareCores = RankAffinity.anyShareCores(session);
        this.buffers = new Buffers(session.world(), Algorithms.LIBRARY, maxBytes, 0);
    }

    @Override
    public List<ProbeFabric.Reading> measure(String purpose, List<Probe> probes) {
        listener.event(new RunEvent.Line("# round " + ++rounds + ": " + purpose));
        boolean alone = probes.getFirst().scope() == Check.Scope.HOST;
        Timing timing = take(session.broadcast(new Turn(probes.size(), alone, places(probes, alone))));
        List<ProbeFabric.Reading> readings = new ArrayList<>();
        for (Probe probe : probes) {
            int index = readings.size();
            int ranksOfAHost = ranksOf(probe.hosts().getFirst()).size();
            Workload work = timing.workload(
                    timing.bytes[index],
                    alone ? ranksOfAHost : probe.groups().getFirst().size());
            Samples samples = new Samples(MOST_SAMPLES);
            timing.timesNs.forEach(times -> samples.add(times[index]));
            // Waiting for a core only ever adds time, and to most operations.
            double timeUs = (ranksShareCores ? (double) samples.fastestNs() : samples.medianNs()) / 1e3;
            readings.add(new ProbeFabric.Reading(
                    work.collective().label(),
                    work.bytes(),
                    work.busbwGbS(timeUs) * (alone ? 1 : ranksOfAHost),
                    timeUs,
                    (double) timing.latencyNs[index] / 1e3,
                    work.inPlace() ? work.ranks() - 1 : 1));
        }
        return readings;
    }

    /** On every worker but the one that leads, until that one calls {@link #dismiss}. */
    void follow() {
        Turn none = new Turn(0, false, List.of());
        for (Turn turn = session.broadcast(none); turn.probes > 0; turn = session.broadcast(none)) {
            take(turn);
        }
    }

    void dismiss() {
        session.broadcast(new Turn(0, false, List.of()));
    }

    void close() {
        buffers.close();
    }

    /** Between hosts, the same local ranks form a group, since some fabrics do not join their rails. */
    private List<Place> places(List<Probe> probes, boolean alone) {
        List<Place> places = new ArrayList<>();
        IntStream.range(0, session.world().communicator().size()).forEach(rank -> places.add(new Place(IDLE, rank)));
        for (int probe = 0; probe < probes.size(); probe++) {
            for (List<String> group : probes.get(probe).groups()) {
                List<Integer> first = ranksOf(group.getFirst());
                for (String host : group) {
                    for (int local = 0; local < first.size(); local++) {
                        places.set(ranksOf(host).get(local), new Place(probe, first.get(alone ? 0 : local)));
                    }
                }
            }
        }
        return places;
    }

    private List<Integer> ranksOf(String host) {
        return requireNonNull(ranksOfHost.get(host));
    }

    private Timing take(Turn turn) {
        Place place = turn.placeOfRank.get(session.world().rank(0));
        RankGroup own = session.split(place.colour);
        // With the whole job's barrier, groups that share an uplink load it at the same time.
        Timing timing = new Timing(
                new RankGroup(session.job(), own.peers(), own.communicator(), own.firstRank(), own.progress(), true),
                collective(turn.alone),
                place.probe,
                turn.probes);
        timing.run();
        own.close();
        return timing;
    }

    /**
     * NCCL gives all its channels only to a collective. MPI needs no more than a send, and its all_gather has ranks trade
     * messages, whose two directions may take turns on one connection.
     */
    private Collective collective(boolean alone) {
        return alone || !session.selection().usesMpi() ? new AllGather() : new SendReceive();
    }

    /** One round. Its arrays have a value for each probe, and are the same on every worker, so that all decide alike. */
    private final class Timing {
        final long[] bytes;
        final long[] latencyNs;
        final List<long[]> timesNs = new ArrayList<>();

        private final RankGroup group;
        private final Communicator communicator;
        private final Collective collective;
        private final int ownProbe;
        private final Checker checker;

        Timing(RankGroup group, Collective collective, int ownProbe, int probes) {
            this.group = group;
            this.communicator = group.communicator();
            this.collective = collective;
            this.ownProbe = ownProbe;
            this.checker = new Checker(group, workload(0, communicator.size()));
            this.bytes = new long[probes];
            this.latencyNs = new long[probes];
        }

        /** An all_gather is in place, which saves a copy that is no link's work. */
        Workload workload(long size, int ranks) {
            long elements = Math.max(size, (long) SMALLEST_BLOCK_BYTES * ranks) / DataType.FLOAT.bytes();
            long count = collective.count(elements, DataType.FLOAT, ranks);
            return new Workload(collective, DataType.FLOAT, ReduceOp.SUM, 0, count, ranks, collective.checkedInPlace());
        }

        void run() {
            // It connects the ranks.
            once(new long[bytes.length]);
            Arrays.fill(bytes, minBytes);
            while (timesNs.size() < FEWEST_SAMPLES || (timesNs.size() < MOST_SAMPLES && spentNs() < BUDGET_NS)) {
                long[] times = once(bytes);
                timesNs.add(times);
                if (grow(times)) {
                    timesNs.clear();
                }
            }
            // The latency matters only to an operation that -e has kept short.
            boolean anyShort =
                    timesNs.stream().flatMapToLong(Arrays::stream).anyMatch(ns -> (double) ns < LONG_ENOUGH_US * 1e3);
            for (int sample = 0; anyShort && sample < LATENCY_SAMPLES; sample++) {
                long[] times = once(new long[bytes.length]);
                for (int probe = 0; probe < times.length; probe++) {
                    latencyNs[probe] = sample == 0 ? times[probe] : Math.min(latencyNs[probe], times[probe]);
                }
            }
        }

        /** Each probe finds its own size, so that a slow one neither takes minutes nor keeps the others' small. */
        private boolean grow(long[] times) {
            boolean grown = false;
            for (int probe = 0; probe < bytes.length; probe++) {
                long before = bytes[probe];
                for (int factor = 1;
                        factor < MOST_GROWTH && (double) times[probe] * factor < LONG_ENOUGH_US * 1e3;
                        factor *= 2) {
                    bytes[probe] = Math.min(maxBytes, 2 * bytes[probe]);
                }
                grown |= bytes[probe] > before;
            }
            return grown;
        }

        private long spentNs() {
            return timesNs.stream()
                    .mapToLong(times -> Arrays.stream(times).max().orElseThrow())
                    .sum();
        }

        /** Gives each probe's slowest rank's time for one operation, whose data is checked. */
        private long[] once(long[] sizes) {
            Workload work = workload(ownProbe == IDLE ? 0 : sizes[ownProbe], communicator.size());
            group.progress().phase("timing " + collective.label() + " at " + Sizes.format(work.bytes()));
            List<Call> calls = buffers.calls(communicator, work, 1);
            checker.fill(calls, true);
            long[] times = new long[bytes.length];
            try (Operation operation = prepare(calls)) {
                long ownNs = new TimedLoop(operation, communicator, group, 1, 1, 0, 1).runNs();
                if (ownProbe != IDLE) {
                    times[ownProbe] = ownNs;
                }
            }
            // Before the check, which would take memory bandwidth from ranks that are still being timed.
            group.job().allReduce(times, Job.Fold.MAX);
            checker.verify(calls).first().ifPresent(this::report);
            return times;
        }

        /**
         * MPI_Sendrecv receives first. A rank that is late then lets its partner's data start before its own request to
         * send has left, and the answer to that waits behind the data. Over TCP this halves a pair's figure.
         */
        private Operation prepare(List<Call> calls) {
            if (!(collective instanceof SendReceive)) {
                return communicator.prepare(calls);
            }
            Transfers transfers = communicator.transfers();
            Call call = calls.getFirst();
            Workload work = call.work();
            return _ -> {
                transfers.begin();
                transfers.send(0, call.sendAddress(), work.bytes(), SendReceive.next(work, call.rank()));
                transfers.receive(0, call.receiveAddress(), work.bytes(), SendReceive.previous(work, call.rank()));
                transfers.start();
                transfers.finish();
            };
        }

        private void report(WrongElement wrong) {
            if (session.leads() && !sawWrongData) {
                sawWrongData = true;
                listener.finding(new Finding(
                        Finding.Kind.WRONG_DATA,
                        "wrong data in " + collective.label() + " in round " + rounds + ", first on rank "
                                + wrong.rank() + " ("
                                + session.result().devices().get(wrong.rank()).host() + ") at index " + wrong.index()
                                + ": expected " + wrong.expected() + ", got " + wrong.actual()));
            }
        }
    }
}
