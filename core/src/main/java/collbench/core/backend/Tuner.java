package collbench.core.backend;

import collbench.core.Named;
import collbench.core.collective.Collective;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A library's ways of doing a collective, and the file of rules that makes it choose among them. A tuner belongs to one
 * worker of one job, and so to that job's numbers of ranks and hosts. Only {@link #connect} communicates.
 */
public interface Tuner {
    /** A call of the library that has rules of its own. Its label is its collective's, unless that has several calls. */
    record Target(String label, Collective collective) implements Named {}

    /**
     * One way of doing a target, as a value: a record will do. Its label has no space, comma or colon. It is the
     * algorithm's name, and then each setting after a slash, as in {@code pipeline/64K} or {@code ring/ll128}.
     */
    interface Candidate extends Named {
        /** Whether a program that reduces with a non-commutative operation of its own would get wrong results. */
        default boolean commutativeOnly() {
            return false;
        }
    }

    /** Both bounds are inclusive, and count as {@code Workload.bytes} does. Without an end, it is {@code Long.MAX_VALUE}. */
    record Rule(Target target, long fromBytes, long toBytes, Candidate candidate) {}

    /**
     * What a file holds.
     *
     * @param rules those that the library would apply to this job, with no two for one target and size
     * @param others the rest, in words such as "broadcast on 16 ranks"
     * @param warnings what the file does that its author may not have meant
     */
    record RulesFile(List<Rule> rules, List<String> others, List<String> warnings) {
        public RulesFile(List<Rule> rules, List<String> others) {
            this(rules, others, List.of());
        }
    }

    /** With its version. */
    String library();

    /**
     * The library's calls for a collective.
     *
     * @throws UnsupportedCall with the reason, if the library can have no rules for this collective
     */
    List<Target> targets(Collective collective);

    /** Without the library's own choice. The same on every rank. */
    List<Candidate> candidates(Target target);

    /**
     * A new communicator of all ranks that does {@code target} by the candidate at every size, or without one as the
     * library would with no rules. Every worker calls it together. Those of all of a target's candidates are open at once.
     *
     * @throws UnsupportedCall on every rank, if the library refuses the candidate. Issuing an operation may throw it too.
     */
    Communicator connect(Target target, Optional<Candidate> candidate);

    /**
     * The text of a file that holds these rules for this job's shape, and leaves all else to the library.
     *
     * @param heading lines to open it with, as comments
     * @param rules each target's in rising order of size; there may be none
     */
    String write(List<String> heading, List<Rule> rules);

    /**
     * Reads the text of a file.
     *
     * @throws collbench.core.BenchException with the line and the cause, if the library would not load the text as meant
     */
    RulesFile read(String text);

    /** What to export so that the library loads this file. One worker asks, once the file is there; the path is absolute. */
    Map<String, String> variables(Path file);

    /** A warning, with its fix, for each thing in this job that would override the rules. */
    List<String> overrides();

    /** A warning, with its fix, for each way in which these rules can break a program. */
    default List<String> cautions(List<Rule> rules) {
        return List.of();
    }

    /** Whether each call may take scratch memory from malloc, about as large as its message, and free it again. */
    default boolean allocatesScratch(Target target) {
        return false;
    }
}
