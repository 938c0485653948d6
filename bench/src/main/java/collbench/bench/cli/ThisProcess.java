package collbench.bench.cli;

import static java.lang.foreign.ValueLayout.ADDRESS;

import collbench.bench.engine.LaunchInfo;
import collbench.core.ExitStatus;
import collbench.core.host.Libc;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;

/** What the launcher needs from the C library, and cannot call from its old dialect of Java. */
public final class ThisProcess {
    private static final int PR_SET_PDEATHSIG = 1;
    private static final int SIGKILL = 9;

    private ThisProcess() {}

    /** Becomes {@code command}, keeping the pid, binding and descriptors that the MPI launcher gave this process. */
    public static void replace(List<String> command, Map<String, String> variables) {
        variables.forEach((name, value) -> Libc.setenv(name, value, true));
        Arena arena = Arena.global();
        MemorySegment words = arena.allocate(ADDRESS, command.size() + 1);
        for (int i = 0; i < command.size(); i++) {
            words.setAtIndex(ADDRESS, i, arena.allocateFrom(command.get(i)));
        }
        Libc.call("execv", words.get(ADDRESS, 0).address(), words.address());
        System.err.println("collbench: cannot run " + command.getFirst());
        System.exit(ExitStatus.BAD_ENVIRONMENT.code());
    }

    /** Gives LD_PRELOAD back its former value, since the programs that this one starts would not find {@code library}. */
    public static void stopPreloading(String library) {
        String preloaded = Libc.getenv("LD_PRELOAD").orElse("");
        if (preloaded.equals(library)) {
            Libc.unsetenv("LD_PRELOAD");
        } else if (preloaded.startsWith(library + ":")) {
            Libc.setenv("LD_PRELOAD", preloaded.substring(library.length() + 1), true);
        }
    }

    /** Otherwise a killed launcher would leave this rank behind. */
    public static void dieWithParent(long parentPid) {
        Libc.call("prctl", PR_SET_PDEATHSIG, SIGKILL);
        if ((int) Libc.call("getppid") != parentPid) {
            Runtime.getRuntime().halt(128 + SIGKILL);
        }
    }

    /** Open MPI and {@code srun -u} give a rank a pseudo-terminal, also when its output goes to a log. */
    static boolean errorStreamIsTerminal() {
        return !LaunchInfo.fromEnvironment().byLauncher()
                && (int) Libc.call("isatty", 2) == 1
                && !"dumb".equals(System.getenv("TERM"));
    }
}
