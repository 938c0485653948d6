package collbench.mpi;

import collbench.core.backend.Tuner.RulesFile;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Open MPI's component coll/tuned, as this process has it. */
final class CollTuned {
    static final String USE_RULES = "coll_tuned_use_dynamic_rules";
    static final String RULES_FILE = "coll_tuned_dynamic_rules_filename";

    private static final Pattern VERSION = Pattern.compile("Open MPI v(4\\.1|5\\.0)\\.(\\d+).*");

    /** Those that do collectives themselves. Others of a high priority, such as cuda, hand the call on. */
    private static final List<String> RIVALS =
            List.of("han", "ucc", "hcoll", "adapt", "sm", "xhc", "acoll", "portals4", "basic");

    private final McaVariables variables;
    private final boolean isVersion5;
    private final boolean takesVersion2;

    private CollTuned(MpiLibrary library, boolean isVersion5, int patch) {
        this.variables = new McaVariables(library);
        this.isVersion5 = isVersion5;
        this.takesVersion2 = patch >= (isVersion5 ? 7 : 8);
    }

    /** Empty unless the library is Open MPI 4.1 or 5.0. */
    static Optional<CollTuned> of(MpiLibrary library) {
        Matcher version = VERSION.matcher(library.version());
        return version.matches()
                ? Optional.of(
                        new CollTuned(library, version.group(1).equals("5.0"), Integer.parseInt(version.group(2))))
                : Optional.empty();
    }

    boolean isLoaded() {
        return priority("tuned") >= 0;
    }

    /** Without this, neither a file nor a forced algorithm counts. */
    boolean usesRules() {
        return variables.isOn(USE_RULES);
    }

    Optional<String> rulesFile() {
        return variables.text(RULES_FILE);
    }

    boolean forcedBeatsFile() {
        return isVersion5;
    }

    int algorithms(TunedCollective collective) {
        // The count includes the built-in choice.
        return variables.number(collective.variable() + "_count").orElse(1) - 1;
    }

    RulesFile read(String text, int ranks) {
        return TunedRulesFile.read(text, ranks, takesVersion2, this::algorithms);
    }

    TunedAlgorithm forced(TunedCollective collective) {
        String name = collective.variable();
        return new TunedAlgorithm(
                collective,
                variables.number(name).orElse(0),
                variables.number(name + "_chain_fanout").orElse(0),
                variables.number(name + "_segmentsize").orElse(0),
                variables.number(name + "_max_requests").orElse(0));
    }

    /** A communicator copies the forced algorithm when it is made, and keeps it. */
    <T> T forcing(TunedAlgorithm algorithm, Supplier<T> makeCommunicator) {
        TunedAlgorithm before = forced(algorithm.collective());
        force(algorithm);
        T made = makeCommunicator.get();
        force(before);
        return made;
    }

    /** The components that get a collective before tuned does. han stands down on a single host. */
    Stream<String> rivals(boolean severalHosts) {
        return RIVALS.stream()
                .filter(name -> severalHosts || !name.equals("han"))
                .filter(name -> variables.number("coll_" + name + "_enable").orElse(1) != 0)
                .filter(name -> priority(name) > priority("tuned"));
    }

    int priority(String component) {
        return variables.number("coll_" + component + "_priority").orElse(-1);
    }

    private void force(TunedAlgorithm algorithm) {
        String name = algorithm.collective().variable();
        variables.set(name, algorithm.number());
        variables.set(name + "_segmentsize", algorithm.segmentBytes());
        setIfKnown(name + "_chain_fanout", algorithm.fanout());
        setIfKnown(name + "_max_requests", algorithm.maxRequests());
    }

    private void setIfKnown(String name, int value) {
        if (variables.number(name).isPresent()) {
            variables.set(name, value);
        }
    }
}
