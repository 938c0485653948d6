package collbench.bench.doctor;

import collbench.bench.engine.RankList;
import collbench.bench.node.Port;
import collbench.bench.node.Sysfs;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Checks a host's network devices, and the settings that name them.
 *
 * @param managementPorts carry no data, so that their state does not matter
 * @param lockedMemoryLimitBytes of this process; RDMA pins every buffer that it uses
 */
record NetworkChecks(
        List<String> interfaces, List<Port> ports, List<Port> managementPorts, long lockedMemoryLimitBytes) {
    private static final long ENOUGH_LOCKED_BYTES = 2L << 30;

    static NetworkChecks of(Sysfs sysfs, List<String> interfaces, long lockedMemoryLimitBytes) {
        List<Port> ports = sysfs.ports();
        List<String> names = ports.stream().map(Port::name).toList();
        List<Port> others = sysfs.allPorts().stream()
                .filter(port -> !names.contains(port.name()))
                .toList();
        return new NetworkChecks(interfaces, ports, others, lockedMemoryLimitBytes);
    }

    List<Fault> check(Map<String, String> settings) {
        return check(settings, "");
    }

    /** @param ucxVersion empty if it is not known */
    List<Fault> check(Map<String, String> settings, String ucxVersion) {
        List<DeviceList> lists = DeviceList.in(settings, ucxVersion);
        List<Fault> findings = new ArrayList<>();
        lists.forEach(list -> checkNames(list).ifPresent(findings::add));
        findings.addAll(new PortCheck(ports, lists).findings());
        if (ports.stream().anyMatch(Port::up) && lockedMemoryLimitBytes < ENOUGH_LOCKED_BYTES) {
            findings.add(Fault.of(
                    "locked memory is limited to " + lockedMemoryLimitBytes / 1024
                            + " KiB, so RDMA cannot register large buffers",
                    "make ulimit -l unlimited: memlock in /etc/security/limits.conf, LimitMEMLOCK=infinity for slurmd"
                            + " with PropagateResourceLimitsExcept=MEMLOCK, or docker run --ulimit memlock=-1"));
        }
        return findings;
    }

    /** Such as "8 at 400 Gb/s, 1 at 100 Gb/s", which is equal on equal hosts whatever their devices are called. */
    String portsUp() {
        List<Double> rates = ports.stream()
                .filter(Port::up)
                .map(Port::rateGbS)
                .sorted()
                .toList()
                .reversed();
        List<String> counts = rates.stream()
                .distinct()
                .map(rate -> rates.stream().filter(rate::equals).count() + " at " + rate(rate))
                .toList();
        return counts.isEmpty() ? "none" : String.join(" and ", counts);
    }

    static String rate(double gbS) {
        return BigDecimal.valueOf(gbS).stripTrailingZeros().toPlainString() + " Gb/s";
    }

    private Optional<Fault> checkNames(DeviceList list) {
        List<String> missing = list.missing(
                interfaces,
                Stream.concat(ports.stream(), managementPorts.stream()).toList());
        if (missing.isEmpty()) {
            return Optional.empty();
        }
        List<String> devices = Stream.concat(
                        ports.stream().map(Port::name).filter(_ -> list.kind().namesPorts),
                        interfaces.stream().filter(_ -> list.kind().namesInterfaces))
                .toList();
        return Optional.of(new Fault(
                list.variable(),
                list.variable() + " names " + Fault.visible(RankList.some(missing, ", "))
                        + ", which the host does not have",
                devices.isEmpty()
                        ? "unset it, or load the adapter's driver (in a container, pass in /dev/infiniband)"
                        : "choose from " + String.join(", ", devices)));
    }
}
