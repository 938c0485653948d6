package collbench.bench.experiment.certify;

import static java.util.Objects.requireNonNull;

import collbench.bench.doctor.Checkup;
import collbench.bench.engine.RankList;
import collbench.bench.engine.RunListener;
import collbench.bench.engine.Session;
import collbench.bench.engine.network.PortWatch;
import collbench.bench.node.Sysfs;
import collbench.bench.text.Words;
import collbench.core.backend.Member;
import collbench.core.host.Libc;
import collbench.core.result.Finding;
import collbench.core.result.GpuInventory;
import collbench.core.result.GpuReading;
import collbench.core.result.PortCounters;
import collbench.core.result.Skip;
import collbench.core.telemetry.GpuMonitor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The part of the verdict that is not speed: error counters that move, and what {@code doctor} finds. */
final class Health {
    private record OfWorker(int rank, List<String> gpuErrors, List<String> corrected, Checkup checkup) {}

    private final Session session;
    private final PortWatch ports;
    private final Map<String, GpuMonitor> gpus = new LinkedHashMap<>();
    private final Map<String, GpuReading> atStart = new HashMap<>();

    /** Reads the counters. */
    Health(Session session) {
        this.session = session;
        this.ports = new PortWatch(Sysfs.ofThisHost(), session.firstOfHost());
        for (Member member : session.world().communicator().members()) {
            String busId = member.memory().device().busId();
            GpuMonitor.find(busId).ifPresent(gpu -> {
                gpus.put(busId, gpu);
                atStart.put(busId, gpu.read());
            });
        }
    }

    /** Every worker calls it together, after the last measurement. Only the one that leads has the hosts. */
    void conclude(List<String> hostOfRank, List<Equipment> hosts, RunListener listener) {
        session.progress().phase("running doctor's checks");
        List<PortCounters> counters = session.gather(ports.moved(Libc.hostname()));
        List<String> gpuErrors = new ArrayList<>();
        List<String> corrected = new ArrayList<>();
        gpus.forEach((busId, gpu) -> gpu.read()
                .errorsSince(requireNonNull(atStart.get(busId)))
                .forEach((name, moved) -> {
                    if (GpuReading.isCorrected(name)) {
                        corrected.add("errors were corrected on GPU " + busId + ": " + name + " +" + moved);
                    } else {
                        gpuErrors.add(
                                "an error counter of GPU " + busId + " moved during the run: " + name + " +" + moved);
                    }
                }));
        Checkup checkup = session.firstOfHost()
                ? Checkup.ofThisProcess(session.selection().options().mpiLibrary())
                : new Checkup(List.of(), List.of(), Map.of());
        List<OfWorker> workers =
                session.gather(List.of(new OfWorker(session.world().rank(0), gpuErrors, corrected, checkup)));
        if (!session.leads()) {
            return;
        }
        Map<String, Map<String, String>> factsOfHost = new HashMap<>();
        workers.forEach(worker -> factsOfHost.putIfAbsent(hostOfRank.get(worker.rank), worker.checkup.facts()));
        Stream.concat(PortWatch.warning(counters).stream(), byText(workers, OfWorker::gpuErrors, hostOfRank))
                .forEach(text -> listener.finding(new Finding(Finding.Kind.HARDWARE_ERRORS, text)));
        Stream.of(
                        lostLinks(hosts),
                        byText(workers, worker -> worker.checkup.findings(), hostOfRank),
                        new RankList(hostOfRank)
                                        .differences(hostOfRank.stream()
                                                .map(factsOfHost::get)
                                                .toList())
                                        .stream())
                .flatMap(texts -> texts)
                .forEach(text -> listener.finding(new Finding(Finding.Kind.FAULT, text)));
        byText(workers, OfWorker::corrected, hostOfRank).forEach(listener::warning);
        byText(workers, worker -> worker.checkup.remarks(), hostOfRank).forEach(listener::warning);
        session.record(result -> result.skipped.addAll(unseen(hosts, counters)));
    }

    private static Stream<String> lostLinks(List<Equipment> hosts) {
        Map<String, GpuInventory> best = Expectations.bestLinked(hosts);
        List<String> faults = new ArrayList<>();
        for (Equipment host : hosts) {
            for (Equipment.Unit unit : host.devices()) {
                GpuInventory gpu = unit.gpu();
                GpuInventory like = best.get(unit.name());
                if (gpu != null
                        && gpu.links() != null
                        && like != null
                        && !gpu.links().equals(like.links())) {
                    faults.add(host.host() + ": GPU " + unit.busId() + " has " + gpu.links() + " " + gpu.linkKind()
                            + " up, where others have " + like.links());
                }
            }
        }
        return faults.stream();
    }

    /** No counters, or full ones, must not read as no errors. */
    private List<Skip> unseen(List<Equipment> hosts, List<PortCounters> counters) {
        List<Skip> unseen = new ArrayList<>();
        if (counters.isEmpty() && hosts.size() > 1) {
            unseen.add(new Skip("the ports' error counters", "sysfs shows none"));
        }
        List<String> full = counters.stream()
                .flatMap(port -> port.saturated().stream()
                        .map(name -> port.host() + " " + port.device() + ":" + port.port() + " " + name))
                .toList();
        if (!full.isEmpty()) {
            unseen.add(new Skip(Words.some(full), "the counter is full, and cannot move until it is reset"));
        }
        List<String> blind = hosts.stream()
                .filter(host -> host.gpus().count() < host.devices().size())
                .map(Equipment::host)
                .toList();
        if (Certify.onGpus(session) && !blind.isEmpty()) {
            unseen.add(new Skip(
                    "the GPUs' links, firmware and error counters",
                    "neither NVML nor AMD SMI answers on " + Words.some(blind)));
        }
        return unseen;
    }

    /** Each text once, behind its hosts. */
    private static Stream<String> byText(
            List<OfWorker> workers, Function<OfWorker, List<String>> texts, List<String> hostOfRank) {
        Map<String, Set<String>> hosts = new LinkedHashMap<>();
        workers.forEach(worker -> texts.apply(worker)
                .forEach(text ->
                        hosts.computeIfAbsent(text, _ -> new LinkedHashSet<>()).add(hostOfRank.get(worker.rank))));
        return hosts.entrySet().stream().map(same -> Words.some(same.getValue()) + ": " + same.getKey());
    }
}
