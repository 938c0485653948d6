package collbench.bench.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import collbench.bench.node.NetworkLibraries;
import collbench.bench.node.Procfs;
import collbench.bench.node.Sysfs;
import collbench.core.BenchException;
import collbench.core.ExitStatus;
import collbench.core.backend.Communicator;
import collbench.core.backend.Device;
import collbench.core.backend.Job;
import collbench.core.backend.JobProvider.World;
import collbench.core.backend.Member;
import collbench.core.backend.Memory;
import collbench.core.host.Libc;
import collbench.core.host.Machine;
import collbench.core.result.RankInfo;
import collbench.core.result.Settings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What is checked and recorded about a job before anything is measured. */
public final class Preflight {
    private Preflight() {}

    /** With another MPI's library than the launcher's, each process is a world of its own and measures nothing. */
    public static World checkWorldSize(Launched launched, World world) {
        if (world.job().size() < launched.processes()) {
            throw BenchException.badEnvironment(
                    "the launcher started " + (launched.tellsSize() ? "" : "at least ") + launched.processes()
                            + " processes, but MPI's world has "
                            + world.job().size() + ", with " + world.libraries().get("mpi") + " from "
                            + world.libraries().get("mpi_path")
                            + "; start the job with that MPI's own mpirun, or with srun --mpi=pmix (MPICH: --mpi=pmi2), or give --mpi-library. If "
                            + launched.variable() + " is left over from another launch, unset it");
        }
        return world;
    }

    /** Ranks with different plans would call different collectives, and hang. */
    static void checkSameRequest(Job processes, Request request, Selection selection) {
        String mine = "'" + String.join(" ", request.arguments()) + "' ("
                + selection.backend().label() + " on " + selection.memory().label()
                + request.split().map(split -> ", split " + split.label()).orElse("") + ")";
        byte[] bytes = mine.getBytes(UTF_8);
        if (processes.max(Arrays.equals(bytes, processes.broadcast(bytes)) ? 0 : 1) == 0) {
            return;
        }
        List<List<String>> all = Census.of(processes, List.of(Libc.hostname(), mine));
        Optional<String> contrast = all.isEmpty()
                ? Optional.empty()
                : new Roster(all.stream().map(List::getFirst).toList())
                        .contrast(rank -> all.get(rank).getLast());
        throw new Refusal(
                ExitStatus.BAD_ENVIRONMENT,
                "the ranks' arguments differ: " + processes.first(contrast).orElseThrow());
    }

    /**
     * Records where each rank runs and with what, and warns of whatever would make its figures mislead.
     */
    static void describe(Worker worker, int colour, Map<String, String> jobLibraries) {
        Communicator communicator = worker.communicator();
        Selection selection = worker.selection();
        Sysfs sysfs = Sysfs.ofThisHost();
        Map<String, String> libraries = NetworkLibraries.paths();
        libraries.putAll(jobLibraries);
        libraries.putAll(selection.memory().libraries());
        libraries.putAll(communicator.libraries());
        libraries.putAll(sysfs.drivers());
        libraries.put("java", Runtime.version().toString());

        List<Map<String, String>> factsOfWorker = Census.of(worker.job(), facts(communicator, libraries));
        List<RankInfo> devices = devices(worker, colour);
        List<Seat> seats = seats(worker, sysfs);
        if (!worker.leads()) {
            return;
        }
        worker.journal().update(result -> {
            result.devices.addAll(devices);
            result.ranks = devices.size();
            result.groupRanks = communicator.size();
            result.backend = selection.backend().label();
            result.memory = selection.memory().label();
            result.binding = selection.usesMpi() ? selection.options().binding() : null;
            result.transport = communicator.transport();
            result.libraries.putAll(libraries);
        });
        List<Map<String, String>> factsOfRank = new ArrayList<>();
        factsOfWorker.forEach(facts ->
                factsOfRank.addAll(Collections.nCopies(communicator.members().size(), facts)));
        new Roster(devices.stream().map(RankInfo::host).toList())
                .differences(factsOfRank)
                .forEach(worker::warn);
        Seat.warnings(seats).forEach(worker::warn);
    }

    /** Every worker calls it together. */
    public static boolean ranksShareCores(Worker worker) {
        List<Integer> sharing = Seat.onBusyCores(seats(worker, Sysfs.ofThisHost()));
        return worker.job().max(sharing.size()) > 0;
    }

    /** Those that should be equal on all ranks. */
    private static Map<String, String> facts(Communicator communicator, Map<String, String> libraries) {
        Map<String, String> facts = Settings.of(System.getenv());
        facts.putAll(libraries);
        facts.put("collbench", Journal.VERSION);
        Memory memory = communicator.members().getFirst().memory();
        if (!memory.onHost()) {
            facts.put("GPU", memory.device().name());
        }
        return facts;
    }

    private static List<RankInfo> devices(Worker worker, int colour) {
        List<List<String>> mine = new ArrayList<>();
        for (Member member : worker.communicator().members()) {
            Device device = member.memory().device();
            mine.add(List.of(
                    Integer.toString(colour),
                    Long.toString(ProcessHandle.current().pid()),
                    Libc.hostname(),
                    Integer.toString(device.index()),
                    device.busId(),
                    device.name(),
                    Machine.bootId()));
        }
        List<List<String>> rows = Census.rows(worker.job(), mine);
        Map<String, List<String>> machinesOfName = new HashMap<>();
        rows.stream()
                .map(row -> List.of(row.get(2), row.get(6)))
                .distinct()
                .forEach(host -> machinesOfName
                        .computeIfAbsent(host.getFirst(), _ -> new ArrayList<>())
                        .add(host.getLast()));
        List<RankInfo> devices = new ArrayList<>();
        for (List<String> row : rows) {
            // Containers on several machines may have one name.
            List<String> machines = machinesOfName.getOrDefault(row.get(2), List.of());
            devices.add(new RankInfo(
                    devices.size(),
                    Integer.parseInt(row.get(0)),
                    Long.parseLong(row.get(1)),
                    row.get(2) + (machines.size() > 1 ? "#" + (machines.indexOf(row.get(6)) + 1) : ""),
                    Integer.parseInt(row.get(3)),
                    row.get(4),
                    row.get(5)));
        }
        return devices;
    }

    private static List<Seat> seats(Worker worker, Sysfs sysfs) {
        String host = Libc.hostname();
        String machine = Machine.bootId();
        String cores = Seat.list(sysfs.cores(Procfs.allowedCpus()));
        List<List<String>> mine = new ArrayList<>();
        for (Member member : worker.communicator().members()) {
            String gpu =
                    member.memory().onHost() ? "" : member.memory().device().busId();
            mine.add(new Seat(host, machine.isEmpty() ? host : machine, mine.isEmpty() ? cores : "", gpu).row());
        }
        return Census.rows(worker.job(), mine).stream().map(Seat::of).toList();
    }
}
