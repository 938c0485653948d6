package collbench.bench.cluster;

import collbench.bench.node.ErrorCounters;
import collbench.bench.node.Port;
import collbench.bench.node.Sysfs;
import collbench.core.backend.Job;
import collbench.core.host.Libc;
import collbench.core.result.PortCounters;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Follows the error counters of a host's RDMA ports through a run. They count every job on the host. */
final class PortWatch {
    private final Sysfs sysfs;
    private final Map<Port, Map<String, Long>> atStart = new LinkedHashMap<>();

    /** @param readsForHost true on one worker of each host, since each reading is a request to the firmware */
    PortWatch(Sysfs sysfs, boolean readsForHost) {
        this.sysfs = sysfs;
        for (Port port : readsForHost ? sysfs.ports() : List.<Port>of()) {
            if (port.up()) {
                atStart.put(port, sysfs.errorCounters(port));
            }
        }
        // No counters at all must not read as no errors.
        atStart.values().removeIf(Map::isEmpty);
    }

    /** Every worker calls it together. */
    void record(Worker worker) {
        worker.progress().phase("reading the port counters");
        List<PortCounters> all = gather(worker.job(), Libc.hostname());
        worker.journal().update(result -> result.portCounters.addAll(all));
        warning(all).ifPresent(worker::warn);
    }

    List<PortCounters> gather(Job job, String host) {
        List<List<String>> mine = new ArrayList<>();
        atStart.forEach((port, before) -> {
            List<String> words = new ArrayList<>(List.of(host, port.device(), Integer.toString(port.number())));
            sysfs.errorCounters(port).forEach((name, now) -> {
                // A counter that fell was reset, and has counted what it shows since.
                long start = before.getOrDefault(name, now);
                long moved = now < start ? now : now - start;
                boolean saturated = sysfs.saturated(port, name, now);
                if (moved > 0 || saturated) {
                    Collections.addAll(words, name, Long.toString(moved), Boolean.toString(saturated));
                }
            });
            mine.add(words);
        });
        return Census.rows(job, mine).stream().map(PortWatch::parse).toList();
    }

    static Optional<String> warning(List<PortCounters> all) {
        List<String> moved = new ArrayList<>();
        for (PortCounters port : all) {
            port.moved().forEach((name, count) -> {
                if (!ErrorCounters.isRetransmission(name)) {
                    moved.add(port.host() + " " + port.device() + ":" + port.port() + " " + name + " +" + count);
                }
            });
        }
        return moved.isEmpty()
                ? Optional.empty()
                : Optional.of("error counters moved during the run: " + Roster.some(moved, ", "));
    }

    private static PortCounters parse(List<String> words) {
        Map<String, Long> moved = new TreeMap<>();
        List<String> saturated = new ArrayList<>();
        for (int i = 3; i < words.size(); i += 3) {
            if (!words.get(i + 1).equals("0")) {
                moved.put(words.get(i), Long.parseLong(words.get(i + 1)));
            }
            if (Boolean.parseBoolean(words.get(i + 2))) {
                saturated.add(words.get(i));
            }
        }
        return new PortCounters(words.get(0), words.get(1), Integer.parseInt(words.get(2)), moved, saturated);
    }
}
