package collbench.bench.cluster;

import java.util.List;
import java.util.Map;

/**
 * What the launcher says about this process, before any library is asked.
 *
 * @param byLauncher false for a process that was started directly, in a batch script too
 */
public record Launched(boolean byLauncher, int rank, int processes) {
    public static Launched fromEnvironment() {
        return from(System.getenv());
    }

    static Launched from(Map<String, String> environment) {
        for (List<String> names : List.of(
                List.of("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
                List.of("PMI_RANK", "PMI_SIZE"),
                List.of("SLURM_PROCID", "SLURM_STEP_NUM_TASKS"))) {
            String rank = environment.getOrDefault(names.getFirst(), "");
            String size = environment.getOrDefault(names.getLast(), "");
            // A Slurm step of one task is how people get a shell on a node.
            boolean shell = names.getFirst().startsWith("SLURM") && size.equals("1");
            if (rank.matches("\\d{1,9}") && size.matches("\\d{1,9}") && !shell) {
                return new Launched(true, Integer.parseInt(rank), Integer.parseInt(size));
            }
        }
        return new Launched(false, 0, 1);
    }
}
