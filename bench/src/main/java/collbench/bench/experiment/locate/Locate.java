package collbench.bench.experiment.locate;

import static java.util.Objects.requireNonNull;

import collbench.bench.engine.Experiment;
import collbench.bench.engine.RunEvent;
import collbench.bench.engine.RunListener;
import collbench.bench.engine.Session;
import collbench.bench.engine.Split;
import collbench.bench.engine.TopologySource;
import collbench.bench.node.Topology;
import collbench.bench.text.HostNames;
import collbench.bench.text.SurveyWords;
import collbench.bench.text.Words;
import collbench.core.BenchException;
import collbench.core.Sizes;
import collbench.core.backend.Communicator;
import collbench.core.result.Finding;
import collbench.core.result.Network;
import collbench.core.result.RankInfo;
import collbench.core.result.RunResult;
import collbench.core.result.Survey;
import collbench.core.result.Suspect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds the parts that are slow. The worker that leads searches and reports; the others only measure.
 */
public final class Locate implements Experiment {
    /** With no sizes it takes those of the baseline, or one that suits the memory. */
    public record Options(List<Long> sizesBytes, boolean allPairs, TopologySource topology, Optional<Path> baseline) {}

    private record Measured(List<Long> sizesBytes) {}

    private static final long LATENCY_BYTES = 8;
    private static final long HOST_BYTES = 4L << 20;
    private static final long GPU_BYTES = 32L << 20;

    private final Options options;
    private Topology topology = Topology.UNKNOWN;
    private List<Long> sizes = List.of();
    /** Only the worker that leads has it, and only its host needs the file. */
    private Optional<EarlierRun> baseline = Optional.empty();

    public Locate(Options options) {
        this.options = options;
    }

    @Override
    public boolean prepare(Session session, RunListener listener) {
        if (Split.from(System.getenv()).isPresent()) {
            listener.warning("locate pairs the ranks itself, so NCCL_TESTS_SPLIT does not apply");
        }
        topology = options.topology.load(session);
        baseline = session.world()
                .agree(() -> options.baseline
                        .filter(_ -> session.leads())
                        .map(file -> EarlierRun.read(file, session.result())));
        sizes = session.broadcast(new Measured(sizes(session))).sizesBytes;
        session.world().agree(() -> check(session));
        return false;
    }

    @Override
    public void run(Session session, RunListener listener) {
        List<Hardware> hardware = Hardware.gather(session);
        Exchanges exchanges = new Exchanges(session, listener, sizes);
        if (!session.leads()) {
            exchanges.follow();
            exchanges.close();
            return;
        }
        RunResult run = session.result();
        List<String> hosts = run.devices().stream().map(RankInfo::host).toList();
        listener.event(new RunEvent.Line("# collbench locate: " + hosts.size() + " ranks on "
                + Words.count(hosts.stream().distinct().count(), "host") + ", " + run.backend() + " over "
                + run.transport() + ", " + run.memory() + " memory, network "
                + requireNonNull(run.network()).label()));
        listener.event(new RunEvent.Line(
                topology.known()
                        ? "# topology from " + topology.source() + ": the hosts are on "
                                + topology.hostsByLeaf().size() + " of its leaves"
                        : "# no topology, so the sides of a slow uplink are inferred from the timings"));
        if (run.network() != Network.RDMA) {
            hardware =
                    hardware.stream().map(own -> new Hardware(own.gpu(), null)).toList();
        }
        Search.Result found =
                Search.run(new Search.Plan(hosts, hardware, topology, sizes, options.allPairs), exchanges);
        // Not in a finally block: after a failure other ranks may still be using the buffers.
        exchanges.dismiss();
        exchanges.close();

        Survey survey = baseline.map(earlier -> earlier.beside(found.survey())).orElse(found.survey());
        session.record(result -> {
            result.suspects = found.suspects();
            result.survey = survey;
        });
        found.warnings().forEach(listener::warning);
        List<String> slow = Stream.concat(
                        baseline.stream().flatMap(earlier -> earlier.slowdowns(survey, run).stream()),
                        found.suspects().stream().map(suspect -> suspect.title() + ": " + suspect.evidence()))
                .toList();
        lines(survey, slow, found.doubt()).forEach(line -> listener.event(new RunEvent.Line(line)));
        slow.forEach(text -> listener.finding(new Finding(Finding.Kind.SLOW, text)));
        if (slow.isEmpty() && !survey.judged()) {
            listener.finding(new Finding(Finding.Kind.NOT_JUDGED, found.doubt()));
        }
    }

    private static List<String> lines(Survey survey, List<String> slow, String doubt) {
        List<String> lines = new ArrayList<>();
        survey.levels().forEach(level -> lines.add("# " + SurveyWords.typical(survey, level)));
        slow.forEach(text -> lines.add("Slow: " + text));
        if (slow.isEmpty()) {
            lines.add(
                    survey.judged()
                            ? "Nothing is slow among " + survey.pairs().size() + " pairs of ranks, in "
                                    + survey.rounds() + " rounds."
                            : "No verdict: " + doubt);
        }
        lines.addAll(SurveyWords.limits(survey));
        return lines;
    }

    /**
     * The hosts with a fault of their own, by the short names that Slurm uses. Those behind an uplink, on a rail or at the
     * ends of a link are sound, and may be most of the cluster.
     */
    public static List<String> excluded(List<Suspect> suspects) {
        return suspects.stream()
                .filter(Suspect::withinOneHost)
                .map(suspect -> HostNames.shortName(suspect.hosts().getFirst()))
                .distinct()
                .toList();
    }

    private List<Long> check(Session session) {
        Communicator communicator = session.world().communicator();
        if (communicator.size() < 2) {
            throw BenchException.badInput("locate needs at least 2 ranks; start it with mpirun or srun");
        }
        baseline.ifPresent(earlier -> earlier.requireSize(sizes.getLast()));
        long mostBytes = communicator.members().getFirst().memory().largestMessageBytes(session.deviceSharers());
        if (sizes.getLast() > mostBytes) {
            throw BenchException.badEnvironment("cannot run " + Sizes.format(sizes.getLast())
                    + ": the memory holds messages of " + Sizes.format(Math.max(0, mostBytes)) + " at most");
        }
        return sizes;
    }

    private List<Long> sizes(Session session) {
        boolean onHost =
                session.world().communicator().members().getFirst().memory().onHost();
        List<Long> asked = options.sizesBytes.isEmpty()
                ? baseline.map(EarlierRun::sizesBytes).orElse(List.of(onHost ? HOST_BYTES : GPU_BYTES))
                : options.sizesBytes;
        return Stream.concat(Stream.of(LATENCY_BYTES), asked.stream().filter(bytes -> bytes > LATENCY_BYTES))
                .toList();
    }
}
