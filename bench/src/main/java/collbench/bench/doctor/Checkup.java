package collbench.bench.doctor;

import collbench.bench.engine.Request;
import collbench.bench.node.Port;
import collbench.core.backend.BackendOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * What {@code doctor} finds on one host, for a job that is running.
 *
 * @param remarks findings that do not bear on this job
 * @param facts those that should be equal on all hosts
 */
public record Checkup(List<String> findings, List<String> remarks, Map<String, String> facts) {
    /** It loads other libraries, and takes faulty variables out of the environment. So call it after measuring. */
    public static Checkup ofThisProcess(Optional<String> mpiLibrary) {
        Request plain = Request.NONE;
        Examination own = Examination.ofThisProcess(new Request(
                plain.arguments(),
                plain.backend(),
                new BackendOptions(
                        Request.AUTO,
                        Optional.empty(),
                        BackendOptions.FFM,
                        mpiLibrary,
                        1,
                        false,
                        0,
                        OptionalInt.empty(),
                        Optional.empty()),
                plain.startingBinding(),
                1,
                plain.gpusPerThread(),
                plain.split(),
                plain.timeouts(),
                false,
                plain.labels()));
        Checkup checks = new Checkup(new ArrayList<>(), new ArrayList<>(), own.facts());
        for (Fault fault : own.findings()) {
            // A job that needed MPI to reach GPU memory would not have started.
            boolean bears = !fault.problem().contains("--backend mpi");
            (bears ? checks.findings : checks.remarks).add(fault.problem() + ". Fix: " + fault.mend());
        }
        return checks;
    }

    /** The ports that are up, and that a setting such as {@code NCCL_IB_HCA} lets its library use. */
    public static List<Port> usable(List<Port> ports, Map<String, String> setting) {
        List<DeviceList> lists = DeviceList.in(setting, "");
        return ports.stream()
                .filter(port -> port.up()
                        && lists.stream().allMatch(list -> list.entries().isEmpty() || list.allows(port)))
                .toList();
    }
}
