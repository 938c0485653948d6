package collbench.core.gpu;

import static collbench.core.gpu.NcclTunerPlugin.ANY;

import collbench.core.BenchException;
import collbench.core.backend.Communicator;
import collbench.core.backend.Member;
import collbench.core.backend.Operation;
import collbench.core.backend.Transfers;
import collbench.core.backend.Tuner;
import collbench.core.backend.UnsupportedCall;
import collbench.core.collective.Call;
import collbench.core.collective.Collective;
import collbench.core.collective.Workload;
import collbench.core.gpu.NcclTunerPlugin.Rules;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tunes NCCL or RCCL through our plugin. A candidate is a rule for all sizes, so what is timed is what the file will do.
 * {@code NCCL_ALGO} and {@code NCCL_PROTO} would need a communicator for each candidate, and would turn LL128 on also
 * where it corrupts data.
 */
final class NcclTuner implements Tuner {
    /** The library's own number, which grows with the size, and then few and many. It uses no more than it has. */
    private static final List<Integer> CHANNELS = List.of(ANY, 4, 32);

    private final NcclBackend.LoadedLibrary library;
    private final NcclTunerPlugin plugin;
    private final NcclRulesFile file;
    private final Supplier<Communicator> connecting;
    private @Nullable Communicator shared;
    private int sharers;

    NcclTuner(NcclBackend.LoadedLibrary library, NcclTunerPlugin plugin, int ranks, Supplier<Communicator> connecting) {
        this.library = library;
        this.plugin = plugin;
        this.connecting = connecting;
        this.file = new NcclRulesFile(ranks, plugin.nodes());
        if (ranks > 1 && file.nodes() == 0) {
            throw BenchException.badEnvironment(
                    library() + " did not load the tuner plugin; set NCCL_DEBUG=INFO to see why");
        }
    }

    @Override
    public String library() {
        return library.nccl().name() + " " + library.nccl().version();
    }

    @Override
    public List<Target> targets(Collective collective) {
        if (!NcclChoices.isMadeFor(collective)) {
            throw new UnsupportedCall(library.nccl().name() + " does it by sends and receives, which have no rules");
        }
        return List.of(new Target(collective.label(), collective));
    }

    /** Those that the library has a kernel for. The hardware may still lack some. */
    @Override
    public List<Candidate> candidates(Target target) {
        List<String> algorithms = switch (target.label()) {
            case "all_reduce" -> List.of("ring", "tree", "nvls", "nvls_tree", "collnet_direct", "collnet_chain");
            case "all_gather", "reduce_scatter" -> List.of("ring", "pat", "nvls", "collnet_direct");
            default -> List.of("ring");
        };
        List<Candidate> candidates = new ArrayList<>();
        for (String algorithm : algorithms) {
            boolean general = algorithm.matches("ring|tree");
            for (String protocol : general ? List.of("ll", "ll128", "simple") : List.of("simple")) {
                // The plugin sets no channels for an allgather.
                for (int channels : general && !target.label().equals("all_gather") ? CHANNELS : List.of(ANY)) {
                    candidates.add(new NcclRulesFile.Candidate(algorithm, protocol, channels));
                }
            }
        }
        return candidates;
    }

    @Override
    public Communicator connect(Target target, Optional<Candidate> candidate) {
        Rules rules = plugin.parse(write(
                List.of(),
                candidate.stream()
                        .map(one -> new Rule(target, 0, Long.MAX_VALUE, one))
                        .toList()));
        if (shared == null) {
            shared = connecting.get();
        }
        sharers++;
        return new UnderRules(shared, rules, candidate.isPresent());
    }

    @Override
    public String write(List<String> heading, List<Rule> rules) {
        return file.write(heading, rules);
    }

    @Override
    public RulesFile read(String text) {
        return file.read(plugin.parse(text).lines());
    }

    /** It puts the plugin beside the file, since both must be where every node can read them. */
    @Override
    public Map<String, String> variables(Path rules) {
        Path copy = rules.resolveSibling(NcclTunerPlugin.FILE_NAME);
        plugin.copyTo(copy);
        return new TreeMap<>(Map.of("NCCL_TUNER_PLUGIN", copy.toString(), "NCCL_TUNER_CONFIG_FILE", rules.toString()));
    }

    @Override
    public List<String> overrides() {
        String name = library.nccl().name();
        NcclSettings settings = library.settings();
        List<String> warnings = new ArrayList<>();
        Stream.of("NCCL_ALGO", "NCCL_PROTO", "RCCL_OVERRIDE_ALGO", "RCCL_OVERRIDE_PROTO")
                .filter(variable -> variable.startsWith("NCCL") || variable.startsWith(name))
                .filter(variable -> !settings.get(variable).isEmpty())
                .forEach(variable -> warnings.add(variable + "=" + settings.get(variable)
                        + " limits the default and overrides the rules; unset it, here and in the jobs"));
        String advice = "; compare runs with and without the variables (the command ab) before you export them";
        NcclPluginFiles.siteTuner(name.toLowerCase(Locale.ROOT), settings)
                .ifPresent(tuner -> warnings.add(name + " takes one tuner, so these rules replace the site's (" + tuner
                        + "), and the gains are against " + name + " with neither" + advice));
        if (name.equals("RCCL")) {
            warnings.add("with any tuner, recent RCCL drops its own tuner files and some choices for particular GPUs,"
                    + " so the default here may be slower than that of your jobs" + advice);
        }
        return warnings;
    }

    /** The shared communicator, with other rules in force for each of its operations. */
    private final class UnderRules implements Communicator {
        private final Communicator all;
        private final Rules rules;
        private final boolean forced;

        UnderRules(Communicator all, Rules rules, boolean forced) {
            this.all = all;
            this.rules = rules;
            this.forced = forced;
        }

        /** A barrier lies between the calls of two candidates, so the threads of a process never disagree. */
        @Override
        public Operation prepare(List<Call> calls) {
            Operation operation = all.prepare(calls);
            return slot -> {
                plugin.use(rules);
                operation.issue(slot);
                if (forced && rules.missed()) {
                    all.await();
                    throw new UnsupportedCall(library.nccl().name() + " does not offer it here");
                }
            };
        }

        @Override
        public int size() {
            return all.size();
        }

        @Override
        public List<Member> members() {
            return all.members();
        }

        @Override
        public String transport() {
            return all.transport();
        }

        @Override
        public Map<String, String> libraries() {
            return all.libraries();
        }

        @Override
        public Optional<String> refusal(Workload work) {
            return all.refusal(work);
        }

        @Override
        public Transfers transfers() {
            return all.transfers();
        }

        @Override
        public void await() {
            all.await();
        }

        @Override
        public void close() {
            if (--sharers == 0) {
                shared = null;
                all.close();
            }
        }
    }
}
