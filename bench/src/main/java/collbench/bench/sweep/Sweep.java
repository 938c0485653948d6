package collbench.bench.sweep;

import collbench.bench.cluster.NetworkWatch;
import collbench.bench.cluster.Selection;
import collbench.bench.cluster.Worker;
import collbench.bench.output.Placements;
import collbench.bench.sweep.Agenda.Series;
import collbench.bench.sweep.Agenda.Table;
import collbench.core.ExitStatus;
import collbench.core.algorithm.Algorithm;
import collbench.core.algorithm.Algorithms;
import collbench.core.backend.Backend;
import collbench.core.backend.Communicator;
import collbench.core.backend.Job;
import collbench.core.backend.Memory;
import collbench.core.host.NativeSum;
import collbench.core.result.Point;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/** One worker's way through a plan. Every worker does the same, and the one that leads also reports. */
public final class Sweep {
    private static final long PAUSE_STEP_NS = 100_000_000;

    private final Plan plan;
    private final Worker worker;
    private final NetworkWatch network;
    private final Optional<SweepReport> report;

    public Sweep(Plan plan, Worker worker, NetworkWatch network) {
        this.network = network;
        this.plan = plan;
        this.worker = worker;
        this.report = worker.leads() ? Optional.of(new SweepReport(plan, worker)) : Optional.empty();
    }

    public ExitStatus run() {
        worker.agree(() -> {
            Selection.require(
                    worker.selection().backend(),
                    Backend.Feature.GRAPHS,
                    plan.method().graphLaunches() > 0,
                    "-G");
            return Meter.cacheFlushes(worker, plan.method());
        });
        if (plan.method().unalignElements() > 0
                && worker.selection().memory().label().equals("rocm")) {
            worker.warn("-u " + plan.method().unalignElements() + " misaligns the buffers, as in current rccl-tests;"
                    + " if the script means the CU mask of older versions, remove it");
        }
        Capacity capacity = Capacity.of(plan, worker);
        // Now, so that a run that is refused still belongs to its history.
        worker.journal().update(result -> result.method = plan.method().withMaxBytes(capacity.windowBytes()));
        Agenda agenda = Agenda.of(plan.scope(), capacity.sizes(), plan.method().graphLaunches() > 0, worker);
        network.checkAfterFirstCalls();
        report.ifPresent(to -> to.begin(capacity, agenda.skipped()));
        if (worker.communicator().members().getFirst().memory().onHost()
                && agenda.tables().stream().anyMatch(table -> !table.algorithm().equals(Algorithms.LIBRARY))) {
            worker.job()
                    .first(NativeSum.unavailable())
                    .ifPresent(reason -> worker.warn("our own algorithms are slower than they could be: " + reason));
        }
        agenda.tables().forEach(table -> run(table, worker.forCollective(table.collective()), capacity.windowBytes()));
        return report.map(SweepReport::end).orElse(ExitStatus.OK);
    }

    /** Each table has buffers of its own, since an algorithm may need them allocated in its own way. */
    private void run(Table table, Worker worker, long windowBytes) {
        Communicator communicator = worker.communicator();
        Memory memory = communicator.members().getFirst().memory();
        long freeAtStart = memory.freeBytes();
        Algorithm algorithm = worker.join(table.algorithm());
        Buffers buffers = new Buffers(
                worker, algorithm, windowBytes, plan.method().unalignElements(), Buffers.extraBytes(plan.method()));
        long freeWithBuffers = memory.freeBytes();
        report.ifPresent(to -> to.beginTable(table));
        table.series()
                .forEach(series -> run(
                        series, new Meter(worker, plan.method(), plan.sampling(), algorithm, buffers, series.work())));
        report.ifPresent(SweepReport::endTable);
        if (plan.memoryReport()) {
            long[] usedBytes = {worker.setUpBytes(), freeAtStart - freeWithBuffers, freeWithBuffers - memory.freeBytes()
            };
            worker.job().allReduce(usedBytes, Job.Fold.MAX);
            report.ifPresent(to -> to.memory(usedBytes[0], usedBytes[1], usedBytes[2]));
        }
        // Not in a finally block: after a failure other ranks may still be using them, and the job ends by force.
        buffers.close();
        worker.leave(algorithm);
    }

    private void run(Series series, Meter meter) {
        Placements placements = plan.columns().placements();
        meter.warm(series.sizes().stream().map(series::at).toList(), placements);
        for (long cycle = 0; cycle < plan.cycles() || plan.cycles() == 0; cycle++) {
            network.during(() -> runCycle(series, meter, placements));
        }
    }

    private void runCycle(Series series, Meter meter, Placements placements) {
        for (long size : series.sizes()) {
            List<Point> row = new ArrayList<>();
            for (boolean inPlace : placements.inPlace()) {
                row.add(meter.measure(series.at(size).withInPlace(inPlace)));
                if (!inPlace) {
                    pause();
                }
            }
            report.ifPresent(to -> to.row(row));
        }
    }

    /** In short steps, so that the watchdog does not take a long pause for a stall. */
    private void pause() {
        long endNs = System.nanoTime() + plan.delayUs() * 1000L;
        for (long leftNs = endNs - System.nanoTime(); leftNs > 0; leftNs = endNs - System.nanoTime()) {
            LockSupport.parkNanos(Math.min(leftNs, PAUSE_STEP_NS));
            worker.progress().pulse().beat();
        }
    }
}
