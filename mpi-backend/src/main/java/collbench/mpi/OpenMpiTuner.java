package collbench.mpi;

import collbench.core.BenchException;
import collbench.core.backend.Communicator;
import collbench.core.backend.Tuner;
import collbench.core.backend.UnsupportedCall;
import collbench.core.collective.AllGather;
import collbench.core.collective.AllToAll;
import collbench.core.collective.Broadcast;
import collbench.core.collective.Collective;
import collbench.core.collective.Gather;
import collbench.core.collective.Scatter;
import collbench.core.host.Libc;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Tries the algorithms of Open MPI's coll/tuned, each forced on a communicator of its own. */
final class OpenMpiTuner implements Tuner {
    private static final String PREFIX = "OMPI_MCA_";

    /** Settings without which the rules would not do what was measured. */
    private static final String PRESUMED =
            PREFIX + "coll(_[a-z0-9]+_(priority|enable)|_tuned_bcast_algorithm_knomial_radix)?";

    private final MpiJob job;
    private final int hosts;
    private final Function<MpiJob, MpiCommunicator> connector;
    private final CollTuned tuned;

    OpenMpiTuner(MpiJob job, int hosts, Function<MpiJob, MpiCommunicator> connector) {
        this.job = job;
        this.hosts = hosts;
        this.connector = connector;
        this.tuned = CollTuned.of(job.library())
                .orElseThrow(() -> BenchException.badEnvironment("tune writes rules for Open MPI 4.1 and 5.0, NCCL and"
                        + " RCCL, and not for " + job.library().version()));
        if (!tuned.isLoaded()) {
            throw BenchException.badEnvironment(
                    "the rules are for Open MPI's component coll/tuned, which this job leaves"
                            + " out; look for a coll setting (--mca, OMPI_MCA_coll, openmpi-mca-params.conf)");
        }
        if (!tuned.usesRules() || tuned.rulesFile().isPresent()) {
            throw BenchException.badEnvironment("tune must set " + CollTuned.USE_RULES + " and clear "
                    + CollTuned.RULES_FILE + ", which this site has fixed; see its openmpi-mca-params-override.conf");
        }
    }

    /** An earlier file would be the default that is measured against, and in 4.1 it would beat every candidate too. */
    static void beforeStart() {
        Libc.setenv(PREFIX + CollTuned.USE_RULES, "1", true);
        Libc.setenv(PREFIX + CollTuned.RULES_FILE, "", true);
    }

    @Override
    public String library() {
        return job.library().version();
    }

    @Override
    public List<Target> targets(Collective collective) {
        if (collective instanceof Gather || collective instanceof Scatter) {
            throw new UnsupportedCall("Open MPI picks the rule by a send count that MPI lets some ranks leave unset, so"
                    + " a rule could hang a correct program");
        }
        List<TunedCollective> calls = TunedCollective.of(collective);
        if (calls.isEmpty()) {
            throw new UnsupportedCall("Open MPI has no rules by message size for it");
        }
        return calls.stream().map(TunedCollective::target).toList();
    }

    @Override
    public List<Candidate> candidates(Target target) {
        TunedCollective collective = TunedCollective.of(target);
        return List.copyOf(collective.candidates(tuned.algorithms(collective)));
    }

    @Override
    public Communicator connect(Target target, Optional<Candidate> candidate) {
        TunedCollective collective = TunedCollective.of(target);
        TunedAlgorithm algorithm =
                candidate.map(TunedAlgorithm.class::cast).orElseGet(() -> TunedAlgorithm.builtIn(collective));
        if (algorithm.name().equals("two_proc") && job.size() != 2) {
            throw new UnsupportedCall("it needs exactly 2 ranks");
        }
        if (algorithm.name().equals("sparbit")) {
            throw new UnsupportedCall("it gives wrong data where a program's send and receive types differ");
        }
        MpiCommunicator communicator = connector.apply(tuned.forcing(algorithm, job::duplicate));
        return communicator.owningItsJob(
                collective == TunedCollective.REDUCE_SCATTER ? this::withCounts : call -> call);
    }

    @Override
    public String write(List<String> heading, List<Rule> rules) {
        return TunedRulesFile.write(heading, rules, job.size());
    }

    @Override
    public RulesFile read(String text) {
        return tuned.read(text, job.size());
    }

    @Override
    public Map<String, String> variables(Path file) {
        Map<String, String> variables = new LinkedHashMap<>();
        variables.put(PREFIX + CollTuned.USE_RULES, "1");
        variables.put(PREFIX + CollTuned.RULES_FILE, file.toString());
        new TreeMap<>(System.getenv()).forEach((name, value) -> {
            if (name.matches(PRESUMED)) {
                variables.put(name, value);
            }
        });
        return variables;
    }

    @Override
    public List<String> overrides() {
        List<String> rivals = tuned.rivals(hosts > 1).toList();
        Stream<String> outranking = rivals.stream()
                .map(name ->
                        "Open MPI's component " + name + " (priority " + tuned.priority(name) + ") outranks tuned ("
                                + tuned.priority("tuned")
                                + "), so neither the candidates nor the rules reach the collectives that"
                                + " it serves; to tune without it, set " + PREFIX + "coll=^" + String.join(",", rivals)
                                + " here and in your jobs");
        Stream<String> forced = Arrays.stream(TunedCollective.values())
                .map(tuned::forced)
                .filter(algorithm -> algorithm.number() != 0)
                .map(algorithm -> algorithm.collective().variable() + " forces " + algorithm.name() + ", which would "
                        + (tuned.forcedBeatsFile()
                                ? "override the rules"
                                : "replace the default wherever no rule holds")
                        + "; tune measures without it, so unset it");
        return Stream.concat(outranking, forced).toList();
    }

    @Override
    public List<String> cautions(List<Rule> rules) {
        return rules.stream()
                .map(rule -> rule.target().collective())
                .filter(collective -> collective instanceof AllGather || collective instanceof AllToAll)
                .distinct()
                .map(collective ->
                        "with rules for " + collective.label() + ", Open MPI crashes any program that calls it"
                                + " in place with NULL or an unset send type; such a program must pass MPI_DATATYPE_NULL, or"
                                + " get a file that was tuned without " + collective.label())
                .toList();
    }

    @Override
    public boolean allocatesScratch(Target target) {
        return !(target.collective() instanceof Broadcast);
    }

    /** The same blocks through MPI_Reduce_scatter, which takes a count for each rank. */
    private MpiCall withCounts(MpiCall call) {
        if (!call.function().equals("MPI_Reduce_scatter_block")) {
            return call;
        }
        List<Object> arguments = new ArrayList<>(call.arguments());
        int[] counts = new int[job.size()];
        Arrays.fill(counts, (Integer) arguments.get(2));
        arguments.set(2, counts);
        return new MpiCall("MPI_Reduce_scatter", arguments);
    }
}
