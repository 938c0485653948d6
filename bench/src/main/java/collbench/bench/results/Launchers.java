package collbench.bench.results;

import static collbench.bench.results.LogLines.found;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a job's output tells of its launch: the command that a shell echoed, and the launcher's own messages. */
@SuppressWarnings("BadInstanceof") // It names a match and tests for one in a single step.
final class Launchers {
    private static final List<String> ABORTS = List.of(
            "MPI_ABORT was invoked",
            "exited on signal",
            "exited with non-zero status",
            "BAD TERMINATION",
            "srun: error:",
            "DUE TO TIME LIMIT");

    /** A prompt or the shell's trace, or the launcher's name at the start of a line. */
    private static final Pattern COMMAND =
            Pattern.compile("(?:\\S*\\$|\\[[^\\]]*\\][$#]|\\S+@\\S+#|\\++) \\S|(?:mpirun|mpiexec|srun) ");

    private static final Pattern TASKS = Pattern.compile("\\s(?:-n|--?np|--ntasks)[ =]?(\\d{1,6})\\s");
    private static final Pattern NODES = Pattern.compile("\\s(?:-N|--nodes)[ =]?(\\d{1,4})\\s");
    private static final Pattern TASKS_PER_NODE = Pattern.compile("\\s--(?:ntasks|tasks)-per-node[ =](\\d{1,4})\\s");

    private Launchers() {}

    static boolean reportsAbort(String text) {
        return ABORTS.stream().anyMatch(text::contains);
    }

    static boolean echoesCommand(String text) {
        return COMMAND.matcher(text).lookingAt();
    }

    /** The ranks that a command asks for, up to the program's name. */
    static @Nullable Integer ranksOf(String command) {
        int tasks = 0;
        if (found(TASKS, command) instanceof Matcher given) {
            tasks = Integer.parseInt(given.group(1));
        } else if (found(NODES, command) instanceof Matcher nodes
                && found(TASKS_PER_NODE, command) instanceof Matcher perNode) {
            tasks = Integer.parseInt(nodes.group(1)) * Integer.parseInt(perNode.group(1));
        }
        return tasks > 0 ? tasks : null;
    }
}
