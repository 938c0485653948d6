package collbench.bench.experiment.sweep;

import collbench.bench.analysis.RetestRules;
import collbench.bench.engine.Experiment;
import collbench.bench.engine.RankGroup;
import collbench.bench.engine.RunEvent;
import collbench.bench.engine.RunListener;
import collbench.bench.engine.Selection;
import collbench.bench.engine.Session;
import collbench.bench.engine.measure.Buffers;
import collbench.bench.engine.measure.Capacity;
import collbench.bench.engine.measure.Meter;
import collbench.bench.engine.measure.SizeSeries;
import collbench.bench.engine.watch.Progress;
import collbench.bench.experiment.sweep.SweepPlan.Table;
import collbench.bench.results.NcclTable;
import collbench.bench.text.Words;
import collbench.core.algorithm.Algorithm;
import collbench.core.algorithm.Algorithms;
import collbench.core.backend.Backend;
import collbench.core.backend.Communicator;
import collbench.core.backend.Job;
import collbench.core.backend.Memory;
import collbench.core.collective.Workload;
import collbench.core.host.NativeSum;
import collbench.core.result.Finding;
import collbench.core.result.Method;
import collbench.core.result.Point;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/** Measures collectives over message sizes, as nccl-tests does. */
public final class Sweep implements Experiment {
    /** {@code -M}: the most that any rank's device gave. */
    public record MemoryUsed(long toConnectBytes, long bufferBytes, long collectiveBytes) implements RunEvent {}

    private static final long PAUSE_STEP_NS = 100_000_000;

    /** An endless run keeps only so many of its latest points, and every wrong one. */
    private static final int MOST_ENDLESS_POINTS = 10_000;

    private final SweepOptions options;
    private TimeLeft timeLeft = new TimeLeft();
    private final Set<Table> belowMinimum = new HashSet<>();
    private List<Table> tables = List.of();
    private List<Long> sizes = List.of();
    private Optional<NodeCounts.Hosts> hosts = Optional.empty();
    private long windowBytes;

    public Sweep(SweepOptions options) {
        this.options = options;
    }

    @Override
    public boolean prepare(Session session, RunListener listener) {
        RankGroup world = session.world();
        Method method = options.method();
        options.retestOf().ifPresent(night -> session.record(result -> result.labels.put(RetestRules.LABEL, night)));
        world.agree(() -> {
            Selection.require(session.selection().backend(), Backend.Feature.GRAPHS, method.graphLaunches() > 0, "-G");
            return Meter.cacheFlushes(world, method);
        });
        if (method.unalignElements() > 0 && session.selection().memory().label().equals("rocm")) {
            listener.warning("-u " + method.unalignElements() + " misaligns the buffers, as in current rccl-tests;"
                    + " if the script means the CU mask of older versions, remove it");
        }
        Capacity capacity = Capacity.of(options.sizes(), session, buffers(session), Buffers.extraBytes(method));
        windowBytes = capacity.windowBytes();
        // Now, so that a run that is refused still belongs to its history.
        session.record(result -> result.method = method.withMaxBytes(windowBytes));
        sizes = capacity.sizes();
        session.record(result -> capacity.dropped().ifPresent(result.skipped::add));
        if (options.nodes().counts().isEmpty()) {
            plan(world, session);
        } else {
            hosts = Optional.of(options.nodes().hosts(session));
        }
        return true;
    }

    @Override
    public void run(Session session, RunListener listener) {
        hosts.ifPresentOrElse(
                all -> options.nodes().counts().forEach(count -> runOnFirst(count, all, session, listener)),
                () -> run(session.world(), "", session, listener));
    }

    private void plan(RankGroup group, Session session) {
        SweepPlan plan = SweepPlan.of(options.scope(), sizes, options.method().graphLaunches() > 0, group);
        tables = plan.tables();
        session.record(result -> result.skipped.addAll(plan.skipped()));
    }

    /** The other hosts wait, and put no traffic on the fabric. */
    private void runOnFirst(int count, NodeCounts.Hosts all, Session session, RunListener listener) {
        if (session.leads()) {
            options.nodes().begin(all.names().subList(0, count), session.result());
        }
        boolean takesPart = all.ofRank().get(session.world().rank(0)) < count;
        RankGroup group = session.split(takesPart ? 0 : 1);
        if (takesPart) {
            plan(group, session);
            run(group, "on " + Words.count(count, "node") + ", ", session, listener);
        }
        session.job().barrier();
        group.close();
    }

    /** @param where opens each finding, which must differ from those of other node counts */
    private void run(RankGroup ranks, String where, Session session, RunListener listener) {
        Communicator communicator = ranks.communicator();
        int earlierPoints = session.leads() ? session.result().points().size() : 0;
        timeLeft = new TimeLeft();
        belowMinimum.clear();
        if (communicator.size() == 1) {
            listener.warning("one rank measures no link: these times are those of a local copy, or of nothing");
        }
        if (communicator.members().getFirst().memory().onHost()
                && tables.stream().anyMatch(table -> !table.algorithm().equals(Algorithms.LIBRARY))) {
            ranks.job()
                    .first(NativeSum.unavailable())
                    .ifPresent(
                            reason -> listener.warning("our own algorithms are slower than they could be: " + reason));
        }
        List<SizeSeries> all =
                tables.stream().flatMap(table -> table.series().stream()).toList();
        all.forEach(series -> timeLeft.expect(series.sizes(), options.cycles()));
        // If one series ran for ever, the next would never have its turn.
        boolean inTurn = options.cycles() == 0 && all.size() > 1;
        do {
            for (Table table : tables) {
                holdToMinimum(
                        table, run(table, inTurn ? 1 : options.cycles(), ranks, session, listener), where, listener);
            }
        } while (inTurn);
        if (session.leads()) {
            List<Point> points = session.result().points();
            options.floors()
                    .forEach(floor -> floor.miss(points.subList(earlierPoints, points.size()))
                            .ifPresent(miss -> listener.finding(new Finding(Finding.Kind.BELOW_FLOOR, where + miss))));
        }
    }

    private int buffers(Session session) {
        if (!options.scope().algorithms().values().equals(List.of(Algorithms.LIBRARY))) {
            // Each position of a rotating tensor is prepared apart, with scratch space of its own.
            return Capacity.USUAL_BUFFERS + (options.method().rotatingTensor() ? 1 : 0);
        }
        // MPI may allocate a message's worth for a reduction. nccl-tests keeps a third buffer for checking; we need
        // none, but leave the same room so that both tools stop at the same size.
        return options.method().checkRounds() == 0 && !session.selection().usesMpi() ? 2 : Capacity.USUAL_BUFFERS;
    }

    /** Each table has buffers of its own, since an algorithm may need them allocated in its own way. */
    private List<Point> run(Table table, int cycles, RankGroup ranks, Session session, RunListener listener) {
        RankGroup group = ranks.forCollective(table.collective());
        Method method = options.method();
        Memory memory = group.communicator().members().getFirst().memory();
        long freeAtStart = memory.freeBytes();
        Algorithm algorithm = group.join(table.algorithm());
        Buffers buffers =
                new Buffers(group, algorithm, windowBytes, method.unalignElements(), Buffers.extraBytes(method));
        long freeWithBuffers = memory.freeBytes();
        listener.event(new RunEvent.TableStarted(
                table.collective().label(), table.algorithm().label()));
        List<Point> ofTable = new ArrayList<>();
        SizeProbe probe = new SizeProbe(group, options, table.collective(), algorithm, buffers);
        for (SizeSeries series : table.series()) {
            Meter meter = new Meter(group, method, options.sampling(), algorithm, buffers, series.work());
            meter.warm(series.all(), options.placements().inPlace().contains(true));
            for (long cycle = 0; cycle < cycles || cycles == 0; cycle++) {
                for (long size : series.sizes()) {
                    List<Point> row = row(meter, probe, series.at(size), size, session, listener);
                    ofTable.addAll(cycles == 0 || !session.leads() ? List.of() : row);
                }
            }
            // Now, while the buffers still hold numbers of this type.
            if (options.refines()) {
                new Refinement(
                                probe,
                                series,
                                algorithm.label(),
                                options.placements().inPlace().getFirst())
                        .run(session, listener);
            }
        }
        listener.event(new RunEvent.TableEnded());
        if (options.memoryReport()) {
            long[] usedBytes = {
                session.setUpBytes(), freeAtStart - freeWithBuffers, freeWithBuffers - memory.freeBytes()
            };
            ranks.job().allReduce(usedBytes, Job.Fold.MAX);
            listener.event(new MemoryUsed(usedBytes[0], usedBytes[1], usedBytes[2]));
        }
        // Not in a finally block: after a failure other ranks may still be using them, and the job ends by force.
        buffers.close();
        group.leave(algorithm);
        return ofTable;
    }

    private List<Point> row(
            Meter meter, SizeProbe probe, Workload work, long size, Session session, RunListener listener) {
        long startNs = System.nanoTime();
        List<Point> row = new ArrayList<>();
        for (boolean inPlace : options.placements().inPlace()) {
            Point.Builder point = new Point.Builder(meter.measure(work.withInPlace(inPlace)));
            probe.choice(work.withInPlace(inPlace)).ifPresent(choice -> point.libraryChoice = choice);
            row.add(point.build());
            if (!inPlace) {
                pause(session.progress());
            }
        }
        listener.points(row);
        if (options.cycles() == 0) {
            session.record(result -> dropOldest(result.points, MOST_ENDLESS_POINTS, row.size()));
        } else if (session.leads()) {
            listener.event(timeLeft.after(size, System.nanoTime() - startNs, row.getFirst()));
        }
        return row;
    }

    /** Drops the oldest row with no wrong data, if there are too many points. */
    static void dropOldest(List<Point> points, int most, int pointsPerRow) {
        for (int start = 0; points.size() > most && start < points.size() - pointsPerRow; start += pointsPerRow) {
            List<Point> row = points.subList(start, start + pointsPerRow);
            if (row.stream().allMatch(point -> point.firstWrong() == null)) {
                row.clear();
                return;
            }
        }
    }

    private void holdToMinimum(Table table, List<Point> points, String where, RunListener listener) {
        double averageGbS = NcclTable.averageBusbwGbS(points);
        // An endless run comes back to each table, and would gather findings without end.
        if (!NcclTable.reachesMinimum(averageGbS, options.minAverageBusbwGbS().orElse(0)) && belowMinimum.add(table)) {
            listener.finding(new Finding(
                    Finding.Kind.BELOW_MIN_BW,
                    String.format(
                            Locale.ROOT,
                            "%s%s averaged %.4g GB/s, below 90%% of NCCL_TESTS_MIN_BW",
                            where,
                            table.collective().label(),
                            averageGbS)));
        }
    }

    /** In short steps, so that the watchdog does not take a long pause for a stall. */
    private void pause(Progress progress) {
        long endNs = System.nanoTime() + options.delayUs() * 1000L;
        for (long leftNs = endNs - System.nanoTime(); leftNs > 0; leftNs = endNs - System.nanoTime()) {
            LockSupport.parkNanos(Math.min(leftNs, PAUSE_STEP_NS));
            progress.pulse().beat();
        }
    }
}
