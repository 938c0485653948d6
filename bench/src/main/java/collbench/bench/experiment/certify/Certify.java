package collbench.bench.experiment.certify;

import static java.util.Objects.requireNonNull;

import collbench.bench.engine.Experiment;
import collbench.bench.engine.Request;
import collbench.bench.engine.RunEvent;
import collbench.bench.engine.RunListener;
import collbench.bench.engine.Session;
import collbench.bench.engine.Split;
import collbench.bench.engine.TopologySource;
import collbench.bench.engine.measure.Capacity;
import collbench.bench.engine.measure.SizeRange;
import collbench.bench.node.Topology;
import collbench.bench.text.Words;
import collbench.core.BenchException;
import collbench.core.result.Certificate;
import collbench.core.result.Check;
import collbench.core.result.Network;
import collbench.core.result.RankInfo;
import collbench.core.result.RunResult;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Holds a rack against what it should do. The worker that leads plans and judges; the others only measure. */
public final class Certify implements Experiment {
    private static final long FIRST_BYTES = 1L << 20;
    private static final long GPU_BYTES = 4L << 30;
    private static final long HOST_BYTES = 64L << 20;
    /** So that a rank's block stays large among many hosts. */
    private static final long HOST_BYTES_PER_RANK = 1L << 20;

    private static final long MOST_HOST_BYTES = 1L << 30;

    private final Request request;
    private final Goal goal;
    private final TopologySource topologySource;
    private final OptionalLong minBytes;
    private final OptionalLong maxBytes;

    private List<String> hostOfRank = List.of();
    private Optional<Rack> rack = Optional.empty();
    private HostFigures figures = new HostFigures(List.of());

    /** The sizes are the first that a check is tried at, and the largest that it may grow to. */
    public Certify(
            Request request, Goal goal, TopologySource topologySource, OptionalLong minBytes, OptionalLong maxBytes) {
        this.request = request;
        this.goal = goal;
        this.topologySource = topologySource;
        this.minBytes = minBytes;
        this.maxBytes = maxBytes;
    }

    @Override
    public boolean prepare(Session session, RunListener listener) {
        if (Split.from(System.getenv()).isPresent()) {
            listener.warning("certify groups the ranks itself, so NCCL_TESTS_SPLIT does not apply");
        }
        Topology topology = topologySource.load(session);
        rack = session.world().agree(() -> session.leads() ? Optional.of(survey(session, topology)) : Optional.empty());
        return false;
    }

    private Rack survey(Session session, Topology topology) {
        figures = HostFigures.load(goal.hostFigures());
        hostOfRank = session.result().devices().stream().map(RankInfo::host).toList();
        Rack found = Rack.of(hostOfRank, topology);
        if (found.hosts().size() > 1
                && request.threads() * request.gpusPerThread().orElse(1) > 1) {
            throw BenchException.badInput(
                    "certify on several hosts needs a process for each rank; leave out -t and -g, and start more processes");
        }
        return found;
    }

    @Override
    public void run(Session session, RunListener listener) {
        List<Equipment> hosts = Equipment.gather(session, hostOfRank);
        Health health = new Health(session);
        LoadedFabric fabric = fabric(session, listener);
        if (session.leads()) {
            lead(session, listener, rack.orElseThrow(), hosts, fabric);
            // Not in a finally block: after a failure other ranks may still be using the buffers.
            fabric.dismiss();
        } else {
            fabric.follow();
        }
        fabric.close();
        health.conclude(hostOfRank, hosts, listener);
    }

    private void lead(Session session, RunListener listener, Rack rack, List<Equipment> hosts, ProbeFabric fabric) {
        RunResult run = session.result();
        Network network = requireNonNull(run.network());
        listener.event(new RunEvent.Line("# collbench certify: " + Words.count(hostOfRank.size(), "rank") + " on "
                + Words.count(hosts.size(), "host") + ", " + run.backend() + " over " + run.transport() + ", "
                + run.memory() + " memory, network " + network.label()));
        if (goal.linkRateGbS().isPresent() && hosts.size() == 1) {
            listener.warning("--link-rate was not used: the job has one host, so no data crosses a port");
        }
        Plan plan = Plan.of(rack);
        Expectations expectations = new Expectations(goal, figures, rack, hosts, network, onGpus(session));
        Assessment assessment = new Assessment(fabric, expectations::of, goal.minEfficiency());
        List<Certificate.Host> inventory =
                hosts.stream().map(host -> host.describe(rack)).toList();
        Consumer<List<String>> record = slowHosts -> session.record(result -> {
            Map<Boolean, List<Check>> byJudged =
                    assessment.checks().stream().collect(Collectors.partitioningBy(check -> check.passed() != null));
            result.checks = byJudged.get(true);
            result.certificate = new Certificate(
                    goal.minEfficiency(),
                    assessment.rounds(),
                    inventory,
                    requireNonNull(byJudged.get(false)),
                    slowHosts);
        });
        session.record(result -> {
            result.skipped.addAll(plan.notTested());
            result.skipped.addAll(expectations.notTested());
        });
        record.accept(List.of());
        List<String> slowHosts = assessment.run(rack, plan, () -> {
            record.accept(List.of());
            listener.event(new RunEvent.Checkpoint());
        });
        record.accept(slowHosts);
        new Conclusions(rack, assessment.checks(), slowHosts, goal.minEfficiency())
                .findings()
                .forEach(listener::finding);
        expectations.warning(assessment.checks()).ifPresent(listener::warning);
    }

    private LoadedFabric fabric(Session session, RunListener listener) {
        long usualBytes = onGpus(session)
                ? GPU_BYTES
                : Math.clamp(
                        HOST_BYTES_PER_RANK * session.world().communicator().size(), HOST_BYTES, MOST_HOST_BYTES);
        long wantedBytes = maxBytes.orElse(Math.max(usualBytes, minBytes.orElse(0)));
        long firstBytes = minBytes.orElse(Math.min(FIRST_BYTES, wantedBytes));
        Capacity capacity = Capacity.of(new SizeRange(firstBytes, wantedBytes, 0, 2), session);
        capacity.dropped()
                .filter(_ -> maxBytes.isPresent())
                .ifPresent(skip -> session.record(result -> result.skipped.add(skip)));
        return new LoadedFabric(session, listener, hostOfRank, Math.max(1, firstBytes), capacity.windowBytes());
    }

    static boolean onGpus(Session session) {
        return !session.world().communicator().members().getFirst().memory().onHost();
    }
}
