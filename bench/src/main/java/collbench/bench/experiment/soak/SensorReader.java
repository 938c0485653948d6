package collbench.bench.experiment.soak;

import collbench.bench.engine.Session;
import collbench.bench.engine.network.PortWatch;
import collbench.core.backend.Member;
import collbench.core.host.Libc;
import collbench.core.result.GpuReading;
import collbench.core.result.PortCounters;
import collbench.core.result.Sensors;
import collbench.core.telemetry.GpuMonitor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Reads one worker's GPUs and, on one worker of each host, the RDMA ports. */
final class SensorReader {
    /**
     * @param part a GPU's bus id, or a port such as {@code mlx5_0:1}
     * @param sensors with the errors since the last reading
     * @param countsErrors whether the part has error counters that can still move
     */
    record Reading(String host, String part, boolean gpu, boolean countsErrors, Sensors sensors) {
        String name() {
            return host + (gpu ? " GPU " : " ") + part;
        }
    }

    private final String host = Libc.hostname();
    private final PortWatch ports;
    private final Map<String, GpuMonitor> gpus = new LinkedHashMap<>();
    private final Map<String, Map<String, Long>> lastCounts = new HashMap<>();

    SensorReader(Session session) {
        ports = PortWatch.ofThisHost(session.firstOfHost());
        for (Member member : session.world().communicator().members()) {
            String busId = member.memory().device().busId();
            if (!member.memory().onHost()) {
                GpuMonitor.find(busId).ifPresent(gpu -> gpus.put(busId, gpu));
            }
        }
        read();
    }

    List<Reading> read() {
        List<Reading> readings = new ArrayList<>();
        gpus.forEach((busId, gpu) -> {
            GpuReading now = gpu.read();
            Sensors sensors = new Sensors(
                    now.temperatureC(),
                    now.clockMhz(),
                    now.memoryClockMhz(),
                    Objects.requireNonNullElse(now.throttling(), List.of()),
                    risen(busId, now.errors(), false));
            readings.add(new Reading(host, busId, true, !now.errors().isEmpty(), sensors));
        });
        for (PortCounters port : ports.moved(host)) {
            String name = port.device() + ":" + port.port();
            Sensors sensors = Sensors.ofErrors(risen(name, port.moved(), true));
            readings.add(new Reading(host, name, false, port.saturated().isEmpty(), sensors));
        }
        return readings;
    }

    /** A counter keeps its last value through a reading that lacks it, so that no rise is lost. */
    private Map<String, Long> risen(String part, Map<String, Long> counts, boolean startAtZero) {
        Map<String, Long> last = lastCounts.computeIfAbsent(part, _ -> new HashMap<>());
        Map<String, Long> risen = new TreeMap<>();
        counts.forEach((name, count) -> risen.put(name, count - last.getOrDefault(name, startAtZero ? 0 : count)));
        risen.values().removeIf(rise -> rise <= 0);
        last.putAll(counts);
        return risen;
    }
}
