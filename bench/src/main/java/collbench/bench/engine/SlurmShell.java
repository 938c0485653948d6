package collbench.bench.engine;

import collbench.bench.node.Procfs;
import collbench.core.host.Libc;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Tells a rank of a Slurm step from a command that somebody typed into the shell of {@code srun -n 8 --pty bash}. Both have
 * all the variables of a step of eight tasks, and Slurm hands them on to the steps and batch jobs that start from there.
 */
public final class SlurmShell {
    private SlurmShell() {}

    /** The variables that describe the shell's step and not this process; none outside such a shell. */
    static List<String> leftovers(Map<String, String> environment) {
        if (!isShell(environment)) {
            return List.of();
        }
        String names = "SLURM_(PROCID|STEP_?ID|STEP_NUM_TASKS|NODELIST)|PALS_.*|ALPS_APP_PE"
                + (hasInnerPmi(environment) ? "" : "|PMI_.*") + (ownsPmix(environment) ? "|PMIX_(?!MCA_).*" : "");
        return environment.keySet().stream().filter(name -> name.matches(names)).toList();
    }

    /** MPI would otherwise wait for the other tasks of the shell's step, which have long ended. */
    public static void hideFromMpi() {
        leftovers(System.getenv()).forEach(Libc::unsetenv);
    }

    static boolean ownsPmix(Map<String, String> environment) {
        return environment.containsKey("SLURM_STEP_NUM_TASKS")
                && environment.getOrDefault("PMIX_NAMESPACE", "slurm").startsWith("slurm");
    }

    /** A step that was started from the shell keeps the shell's PMI variables, unless it uses PMI itself. */
    static boolean hasStalePmi(Map<String, String> environment) {
        String tasks = environment.get("SLURM_STEP_NUM_TASKS");
        return tasks != null
                && environment.containsKey("SLURM_PTY_PORT")
                && !hasInnerPmi(environment)
                && !(tasks.equals(environment.get("PMI_SIZE"))
                        && Objects.equals(environment.get("PMI_RANK"), environment.get("SLURM_PROCID")));
    }

    public static boolean isLiveTask(Map<String, String> environment) {
        String task = environment.getOrDefault("SLURM_TASK_PID", "");
        return task.matches("\\d{1,9}") && !Procfs.commandLine(task).isEmpty();
    }

    /** From a launcher that runs within the step. Only Hydra sets the first of these. */
    private static boolean hasInnerPmi(Map<String, String> environment) {
        return environment.containsKey("MPI_LOCALNRANKS") || environment.containsKey("FLUX_TASK_RANK");
    }

    private static boolean isShell(Map<String, String> environment) {
        if (!"0".equals(environment.get("SLURM_PROCID"))
                || Stream.of("PORT", "WIN_COL", "WIN_ROW")
                        .noneMatch(name -> environment.containsKey("SLURM_PTY_" + name))) {
            return false;
        }
        String task = environment.getOrDefault("SLURM_TASK_PID", "");
        if (!task.matches("\\d{1,9}")) {
            return true;
        }
        // A container may hide the task. Slurm gives a terminal only to the one of --pty.
        if (!isLiveTask(environment)) {
            return Procfs.hasTerminal("self");
        }
        // The launcher's child, if the task is an old Java.
        boolean isTheTask = task.equals(Long.toString(ProcessHandle.current().pid()))
                || task.equals(System.getProperty("collbench.parent"));
        return Procfs.commandLine(task).contains("/slurm_script") || (!isTheTask && Procfs.hasTerminal(task));
    }
}
