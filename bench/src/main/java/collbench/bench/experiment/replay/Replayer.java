package collbench.bench.experiment.replay;

import static java.util.Objects.requireNonNull;

import collbench.bench.analysis.RetestRules;
import collbench.bench.engine.Experiment;
import collbench.bench.engine.RankGroup;
import collbench.bench.engine.Refusal;
import collbench.bench.engine.RunEvent;
import collbench.bench.engine.RunListener;
import collbench.bench.engine.Selection;
import collbench.bench.engine.Session;
import collbench.bench.engine.measure.Buffers;
import collbench.bench.engine.measure.Capacity;
import collbench.bench.engine.measure.FirstCall;
import collbench.bench.engine.measure.Meter;
import collbench.bench.engine.measure.SizeRange;
import collbench.bench.experiment.replay.ReplayPlan.Step;
import collbench.bench.results.trace.JobWorkload;
import collbench.bench.results.trace.WorkloadCsv;
import collbench.bench.results.trace.WorkloadFiles;
import collbench.bench.results.trace.WorkloadSummary;
import collbench.core.BenchException;
import collbench.core.ExitStatus;
import collbench.core.algorithm.Algorithms;
import collbench.core.backend.Backend;
import collbench.core.backend.Communicator;
import collbench.core.collective.Workload;
import collbench.core.result.Groups;
import collbench.core.result.Method;
import collbench.core.result.Point;
import collbench.core.result.Replay;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Measures each row of a workload as a sweep would, with all its groups at once, and adds up one pass. */
public final class Replayer implements Experiment {
    private final ReplayOptions options;
    private List<Step> steps = List.of();
    private long windowBytes;
    private int stepsDone;
    private double passTimeUs;

    public Replayer(ReplayOptions options) {
        this.options = options;
    }

    @Override
    public boolean prepare(Session session, RunListener listener) {
        RankGroup world = session.world();
        options.retestOf().ifPresent(night -> session.record(result -> result.labels.put(RetestRules.LABEL, night)));
        world.agree(() -> {
            Selection.require(
                    session.selection().backend(),
                    Backend.Feature.GRAPHS,
                    options.method().graphLaunches() > 0,
                    "-G");
            return Meter.cacheFlushes(world, options.method());
        });
        session.progress().phase("reading the workload");
        steps = session.broadcast(world.agree(
                        () -> session.leads() ? plan(session, listener) : new ReplayPlan(List.of(), List.of())))
                .steps();

        Step largest = Collections.max(
                steps, Comparator.comparingLong(step -> step.work().bytes()));
        windowBytes = largest.work().bytes();
        requireMemoryFor(largest, session);
        session.record(result -> result.method = method());

        for (Step step : distinctKinds(steps)) {
            RankGroup group = world.forCollective(step.work().collective());
            Workload kind = step.work();
            Workload onAll = new Workload(
                    kind.collective(),
                    kind.type(),
                    kind.op(),
                    0,
                    0,
                    group.communicator().size(),
                    false);
            if (kind.collective().refusal(onAll.ranks()).isEmpty()) {
                Buffers buffers = new Buffers(group, Algorithms.LIBRARY, 0, 0);
                FirstCall.refusal(group, Algorithms.LIBRARY, buffers, onAll).ifPresent(reason -> {
                    throw new Refusal(ExitStatus.BAD_ENVIRONMENT, "cannot run " + step.collective() + ": " + reason);
                });
                buffers.close();
            }
        }
        return true;
    }

    @Override
    public void run(Session session, RunListener listener) {
        if (session.world().communicator().size() == 1) {
            listener.warning("one rank measures no link: these times are those of a local copy, or of nothing");
        }
        for (List<Step> alike : by(steps, step -> Optional.ofNullable(step.groups()))) {
            Groups groups = alike.getFirst().groups();
            if (groups == null) {
                measure(alike, session.world(), listener);
            } else {
                RankGroup own = session.split(groups.of(session.world().rank(0)));
                // With the barriers of the whole job, so that no group is timed while another rests.
                measure(
                        alike,
                        new RankGroup(
                                session.job(), own.peers(), own.communicator(), own.firstRank(), own.progress(), true),
                        listener);
                own.close();
            }
        }
        session.record(result -> result.passTimeUs = passTimeUs);
    }

    /** To drop the largest rows, as a sweep drops sizes, would make the pass look short. */
    private void requireMemoryFor(Step largest, Session session) {
        try {
            Capacity.of(
                    new SizeRange(windowBytes, windowBytes, 0, 2),
                    session,
                    Capacity.USUAL_BUFFERS,
                    Buffers.extraBytes(options.method()));
        } catch (Refusal tooLarge) {
            throw new Refusal(
                    tooLarge.status(),
                    "cannot run " + largest.label() + ": "
                            + tooLarge.getMessage().replaceFirst("^cannot run [^:]*: ", "")
                            + "; shrink or remove such rows in the CSV that --dry-run prints, or start fewer ranks on each host or GPU");
        }
    }

    /** Only the worker that leads needs to see the files. */
    private ReplayPlan plan(Session session, RunListener listener) {
        JobWorkload workload = WorkloadFiles.read(options.files());
        workload.warnings().forEach(listener::warning);
        Communicator all = session.world().communicator();
        ReplayPlan plan = ReplayPlan.of(workload, all.size(), all::refusal);
        if (options.method().threads() * options.method().gpusPerThread() > 1
                && plan.steps().stream().anyMatch(step -> step.groups() != null)) {
            throw BenchException.badInput("the workload has groups of ranks, which need a process for each rank; start "
                    + all.size() + " processes with mpirun or srun, and leave -t and -g at 1");
        }
        List<String> caveats = new ArrayList<>(WorkloadSummary.caveats(workload));
        plan.changes().forEach(change -> caveats.add("Changed: " + change + "."));
        double leftOutShare = (double) workload.leftOutBytes() / (double) Math.max(1, workload.totalBytes());
        session.record(result ->
                result.replay = new Replay(workload.source(), WorkloadCsv.digest(workload), leftOutShare, caveats));
        return plan;
    }

    private void measure(List<Step> alike, RankGroup ranks, RunListener listener) {
        for (List<Step> ofCollective : by(alike, Step::collective)) {
            RankGroup group = ranks.forCollective(ofCollective.getFirst().work().collective());
            Buffers buffers = new Buffers(
                    group, Algorithms.LIBRARY, windowBytes, method().unalignElements(), Buffers.extraBytes(method()));
            by(ofCollective, Step::type).forEach(series -> measure(series, group, buffers, listener));
            // Not in a finally block: after a failure other ranks may still be using them, and the job ends by force.
            buffers.close();
        }
    }

    private void measure(List<Step> series, RankGroup group, Buffers buffers, RunListener listener) {
        List<Step> rising =
                series.stream().sorted(Comparator.comparingLong(Step::count)).toList();
        Meter meter = new Meter(
                group,
                method(),
                options.sampling(),
                Algorithms.LIBRARY,
                buffers,
                rising.getFirst().work());
        meter.warm(rising.stream().map(Step::work).toList(), false);
        for (Step step : rising) {
            Point.Builder point = new Point.Builder(meter.measure(step.work()));
            point.calls = step.calls();
            point.groups = step.groups();
            passTimeUs += (double) step.calls() * requireNonNull(point.timeUs);
            listener.points(List.of(point.build()));
            listener.event(new RunEvent.Advanced(++stepsDone, steps.size(), "rows", Optional.empty()));
        }
    }

    private Method method() {
        return options.method().withMaxBytes(windowBytes);
    }

    private static List<Step> distinctKinds(List<Step> all) {
        return by(all, step -> List.of(step.collective(), step.type())).stream()
                .map(List::getFirst)
                .toList();
    }

    /** In the order of their first steps, and so alike on all ranks. */
    private static Collection<List<Step>> by(List<Step> all, Function<Step, Object> key) {
        return all.stream()
                .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
                .values();
    }
}
