package collbench.bench.experiment.soak;

import collbench.bench.engine.RankList;
import collbench.bench.engine.network.PortWatch;
import collbench.bench.experiment.soak.SensorReader.Reading;
import collbench.bench.text.SoakWords;
import collbench.bench.text.Words;
import collbench.core.result.GpuReading;
import collbench.core.result.RankInfo;
import collbench.core.result.Sensors;
import collbench.core.result.SoakLog;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** The worst readings of each GPU and port of the job. */
final class HardwareLog {
    private final Map<String, Reading> worst = new LinkedHashMap<>();
    private List<Reading> latest = List.of();

    /** Returns the worst of them. */
    Sensors add(List<Reading> readings) {
        // Ranks that share a GPU have all read it.
        Set<String> seen = new HashSet<>();
        latest = readings.stream().filter(reading -> seen.add(reading.name())).toList();
        latest.forEach(reading -> worst.merge(
                reading.name(),
                reading,
                (old, now) -> new Reading(
                        now.host(),
                        now.part(),
                        now.gpu(),
                        now.countsErrors(),
                        old.sensors().and(now.sensors()))));
        return latest(_ -> true);
    }

    /** The latest readings of these ranks' GPUs and their hosts' ports, or for no ranks those of all. */
    Sensors latestOf(List<RankInfo> ranks) {
        Map<String, Set<String>> gpusOfHost = ranks.stream()
                .collect(
                        Collectors.groupingBy(RankInfo::host, Collectors.mapping(RankInfo::busId, Collectors.toSet())));
        return latest(reading -> ranks.isEmpty()
                || (reading.gpu()
                        ? gpusOfHost.getOrDefault(reading.host(), Set.of()).contains(reading.part())
                        : gpusOfHost.containsKey(reading.host())));
    }

    /** The errors that fail a soak, in words. */
    Optional<String> faults() {
        return risen(HardwareLog::isFault);
    }

    List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        risen(GpuReading::isCorrected).ifPresent(text -> warnings.add("errors were corrected: " + text));
        // A GPU under load is meant to run at its power limit.
        List<String> throttled = worst.values().stream()
                .filter(gpu ->
                        !List.of(GpuReading.POWER).containsAll(gpu.sensors().throttling()))
                .map(gpu -> gpu.name() + " (" + String.join(", ", gpu.sensors().throttling()) + ")")
                .toList();
        if (!throttled.isEmpty()) {
            warnings.add("GPUs were throttled: " + RankList.some(throttled, "; "));
        }
        return warnings;
    }

    /** @param gpus how many the job has */
    String coverage(long gpus) {
        long readGpus = counting(Reading::gpu);
        long readPorts = counting(reading -> !reading.gpu());
        return "Errors: "
                + (gpus == 0 ? "" : "the counters of " + readGpus + " of " + Words.count(gpus, "GPU") + " were read; ")
                + (readPorts == 0
                        ? "no RDMA port's counters could be read, so errors of the network would not have shown."
                        : "the counters of " + Words.count(readPorts, "RDMA port") + " were read.");
    }

    List<SoakLog.Gpu> gpus() {
        return worst.values().stream()
                .filter(Reading::gpu)
                .map(gpu -> new SoakLog.Gpu(gpu.host(), gpu.part(), gpu.sensors()))
                .toList();
    }

    private static boolean isFault(String counter) {
        return !GpuReading.isCorrected(counter) && PortWatch.isError(counter);
    }

    private long counting(Predicate<Reading> which) {
        return worst.values().stream()
                .filter(which)
                .filter(Reading::countsErrors)
                .count();
    }

    private Sensors latest(Predicate<Reading> which) {
        return latest.stream().filter(which).map(Reading::sensors).reduce(Sensors.NONE, Sensors::and);
    }

    private Optional<String> risen(Predicate<String> counters) {
        List<String> parts = new ArrayList<>();
        for (Reading part : worst.values()) {
            Map<String, Long> errors = new TreeMap<>(part.sensors().errors());
            errors.keySet().removeIf(counters.negate());
            if (!errors.isEmpty()) {
                parts.add(part.name() + " " + SoakWords.errors(errors));
            }
        }
        return parts.isEmpty() ? Optional.empty() : Optional.of(RankList.some(parts, "; "));
    }
}
