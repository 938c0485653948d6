package collbench.bench.doctor;

import collbench.bench.engine.Request;
import collbench.bench.node.Port;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * What {@code doctor} finds on one host, for a job that is running.
 *
 * @param remarks findings that do not bear on this job
 * @param facts those that should be equal on all hosts
 */
public record Checkup(List<String> findings, List<String> remarks, Map<String, String> facts) {
    /** It loads other libraries, and takes faulty variables out of the environment. So call it after measuring. */
    public static Checkup ofThisProcess(Request request, boolean usesMpi) {
        Examination own = Examination.ofThisProcess(request);
        Checkup checks = new Checkup(new ArrayList<>(), new ArrayList<>(), own.facts());
        for (Fault fault : own.findings()) {
            boolean bears = usesMpi || !fault.problem().contains("--backend mpi");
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
