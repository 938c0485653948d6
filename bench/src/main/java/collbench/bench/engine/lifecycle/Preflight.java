package collbench.bench.engine.lifecycle;

import collbench.bench.engine.LaunchInfo;
import collbench.bench.engine.RankAffinity;
import collbench.bench.engine.RankGroup;
import collbench.bench.engine.RankList;
import collbench.bench.engine.Records;
import collbench.bench.engine.Refusal;
import collbench.bench.engine.Request;
import collbench.bench.engine.ResultRecorder;
import collbench.bench.engine.RunListener;
import collbench.bench.engine.Selection;
import collbench.bench.engine.Session;
import collbench.bench.node.NetworkLibraries;
import collbench.bench.node.Sysfs;
import collbench.core.BenchException;
import collbench.core.ExitStatus;
import collbench.core.backend.Communicator;
import collbench.core.backend.Device;
import collbench.core.backend.Job;
import collbench.core.backend.JobProvider.World;
import collbench.core.backend.Member;
import collbench.core.backend.Memory;
import collbench.core.gpu.NcclBackend;
import collbench.core.gpu.NcclSettings;
import collbench.core.host.Libc;
import collbench.core.result.RankInfo;
import collbench.core.result.Secrets;
import collbench.core.result.Settings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What is checked and recorded about a job before anything is measured. */
public final class Preflight {
    private record Asked(String host, String arguments) {}

    private Preflight() {}

    /** With another MPI's library than the launcher's, each process is a world of its own and measures nothing. */
    public static World checkWorldSize(LaunchInfo launch, World world) {
        if (world.job().size() < launch.processes()) {
            throw BenchException.badEnvironment(
                    "the launcher started " + (launch.tellsSize() ? "" : "at least ") + launch.processes()
                            + " processes, but MPI's world has "
                            + world.job().size() + ", with " + world.libraries().get("mpi") + " from "
                            + world.libraries().get("mpi_path")
                            + "; start the job with that MPI's own mpirun, or with srun --mpi=pmix (MPICH: --mpi=pmi2), or give --mpi-library. If "
                            + launch.variable() + " is left over from another launch, unset it");
        }
        return world;
    }

    /** Ranks with different plans would call different collectives, and hang. */
    static void checkSameRequest(Job processes, Request request, Selection selection) {
        String mine = "'"
                + request.arguments().stream().map(Secrets::maskArgument).collect(Collectors.joining(" ")) + "' ("
                + selection.backend().label() + " on " + selection.memory().label()
                + request.split().map(split -> ", split " + split.label()).orElse("") + ")";
        if (processes.max(mine.equals(Records.broadcast(processes, mine)) ? 0 : 1) == 0) {
            return;
        }
        List<Asked> all = Records.gather(processes, new Asked(Libc.hostname(), mine));
        Optional<String> contrast = all.isEmpty()
                ? Optional.empty()
                : new RankList(all.stream().map(Asked::host).toList()).contrast(rank -> all.get(rank).arguments);
        throw new Refusal(
                ExitStatus.BAD_ENVIRONMENT,
                "the ranks' arguments differ: " + processes.first(contrast).orElseThrow());
    }

    /**
     * Records where each rank runs and with what, and warns of whatever would make its figures mislead.
     */
    static void describe(Session session, int colour, Map<String, String> jobLibraries, RunListener listener) {
        Communicator communicator = session.world().communicator();
        Selection selection = session.selection();
        Sysfs sysfs = Sysfs.ofThisHost();
        Map<String, String> libraries = NetworkLibraries.paths();
        libraries.putAll(jobLibraries);
        libraries.putAll(selection.memory().libraries());
        libraries.putAll(communicator.libraries());
        libraries.putAll(sysfs.drivers());
        libraries.put("java", Runtime.version().toString());

        Map<String, String> settings = settings(selection);
        List<Map<String, String>> factsOfWorker =
                Records.gatherAlike(session.job(), facts(communicator, libraries, settings));
        List<RankAffinity> affinities = RankAffinity.gather(session);
        List<RankInfo> devices = devices(session, colour, affinities);
        if (!session.leads()) {
            return;
        }
        session.record(result -> {
            result.devices.addAll(devices);
            result.ranks = devices.size();
            result.groupRanks = communicator.size();
            result.backend = selection.backend().label();
            result.memory = selection.memory().label();
            result.binding = selection.usesMpi() ? selection.options().binding() : null;
            result.transport = communicator.transport();
            result.libraries.putAll(libraries);
            result.settings.putAll(settings);
        });
        List<Map<String, String>> factsOfRank = new ArrayList<>();
        factsOfWorker.forEach(facts ->
                factsOfRank.addAll(Collections.nCopies(communicator.members().size(), facts)));
        new RankList(devices.stream().map(RankInfo::host).toList())
                .differences(factsOfRank)
                .forEach(listener::warning);
        RankAffinity.warnings(affinities).forEach(listener::warning);
    }

    /** NCCL and RCCL also take settings from files of their own. */
    private static Map<String, String> settings(Selection selection) {
        return Settings.of(
                selection.backend() instanceof NcclBackend backend
                        ? NcclSettings.ofThisProcess(backend.label()).values()
                        : System.getenv());
    }

    /** Those that should be equal on all ranks. */
    private static Map<String, String> facts(
            Communicator communicator, Map<String, String> libraries, Map<String, String> settings) {
        Map<String, String> facts = new TreeMap<>(settings);
        facts.putAll(libraries);
        facts.put("collbench", ResultRecorder.VERSION);
        Memory memory = communicator.members().getFirst().memory();
        if (!memory.onHost()) {
            facts.put("GPU", memory.device().name());
        }
        return facts;
    }

    /** Containers on several machines may have one name, and are then numbered. */
    private static List<RankInfo> devices(Session session, int colour, List<RankAffinity> affinities) {
        RankGroup world = session.world();
        List<RankInfo> mine = new ArrayList<>();
        for (Member member : world.communicator().members()) {
            Device device = member.memory().device();
            mine.add(new RankInfo(
                    world.rank(mine.size()),
                    colour,
                    ProcessHandle.current().pid(),
                    Libc.hostname(),
                    device.index(),
                    device.busId(),
                    device.name()));
        }
        Map<String, List<String>> machinesOfName = new HashMap<>();
        for (RankAffinity rank : affinities) {
            List<String> machines = machinesOfName.computeIfAbsent(rank.host(), _ -> new ArrayList<>());
            if (!machines.contains(rank.machine())) {
                machines.add(rank.machine());
            }
        }
        return session.gather(mine).stream()
                .map(info -> {
                    List<String> machines = machinesOfName.getOrDefault(info.host(), List.of());
                    String number = machines.size() > 1
                            ? "#"
                                    + (machines.indexOf(
                                                    affinities.get(info.rank()).machine())
                                            + 1)
                            : "";
                    return new RankInfo(
                            info.rank(),
                            info.group(),
                            info.pid(),
                            info.host() + number,
                            info.device(),
                            info.busId(),
                            info.deviceName());
                })
                .toList();
    }
}
