package collbench.bench.engine.network;

import collbench.bench.engine.RankList;
import collbench.bench.engine.Records;
import collbench.bench.engine.RunListener;
import collbench.bench.engine.Session;
import collbench.bench.node.ErrorCounters;
import collbench.bench.node.Port;
import collbench.bench.node.Sysfs;
import collbench.core.backend.Job;
import collbench.core.host.Libc;
import collbench.core.result.PortCounters;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Follows the error counters of a host's RDMA ports through a run. They count every job on the host. */
public final class PortWatch {
    private final Sysfs sysfs;
    private final Map<Port, Map<String, Long>> atStart = new LinkedHashMap<>();

    /** @param readsForHost true on one worker of each host, since each reading is a request to the firmware */
    public PortWatch(Sysfs sysfs, boolean readsForHost) {
        this.sysfs = sysfs;
        for (Port port : readsForHost ? sysfs.ports() : List.<Port>of()) {
            if (port.up()) {
                atStart.put(port, sysfs.errorCounters(port));
            }
        }
        // No counters at all must not read as no errors.
        atStart.values().removeIf(Map::isEmpty);
    }

    public static PortWatch ofThisHost(boolean readsForHost) {
        return new PortWatch(Sysfs.ofThisHost(), readsForHost);
    }

    /** Whether a counter that moved is a cause for alarm. */
    public static boolean isError(String counter) {
        return !ErrorCounters.isRetransmission(counter);
    }

    /** Every worker calls it together. */
    public void record(Session session, RunListener listener) {
        session.progress().phase("reading the port counters");
        List<PortCounters> all = gather(session.job(), Libc.hostname());
        session.record(result -> result.portCounters.addAll(all));
        warning(all).ifPresent(listener::warning);
    }

    List<PortCounters> gather(Job job, String host) {
        return Records.gatherAll(job, moved(host));
    }

    /** This host's ports, since the start. */
    public List<PortCounters> moved(String host) {
        List<PortCounters> mine = new ArrayList<>();
        atStart.forEach((port, before) -> {
            Map<String, Long> moved = new TreeMap<>();
            List<String> saturated = new ArrayList<>();
            sysfs.errorCounters(port).forEach((name, now) -> {
                // A counter that fell was reset, and has counted what it shows since.
                long start = before.getOrDefault(name, now);
                moved.put(name, now < start ? now : now - start);
                if (sysfs.saturated(port, name, now)) {
                    saturated.add(name);
                }
            });
            moved.values().removeIf(count -> count == 0);
            mine.add(new PortCounters(host, port.device(), port.number(), moved, saturated));
        });
        return mine;
    }

    public static Optional<String> warning(List<PortCounters> all) {
        List<String> moved = new ArrayList<>();
        for (PortCounters port : all) {
            port.moved().forEach((name, count) -> {
                if (isError(name)) {
                    moved.add(port.host() + " " + port.device() + ":" + port.port() + " " + name + " +" + count);
                }
            });
        }
        return moved.isEmpty()
                ? Optional.empty()
                : Optional.of("error counters moved during the run: " + RankList.some(moved, ", "));
    }
}
