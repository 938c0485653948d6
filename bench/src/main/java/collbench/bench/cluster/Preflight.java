package collbench.bench.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import collbench.core.BenchException;
import collbench.core.ExitStatus;
import collbench.core.backend.Backend;
import collbench.core.backend.Communicator;
import collbench.core.backend.Job;
import collbench.core.backend.JobProvider.World;
import collbench.core.host.Libc;
import collbench.core.result.RankInfo;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** What is checked and recorded about a job before anything is measured. */
final class Preflight {
    private Preflight() {}

    /** With another MPI's library than the launcher's, each process is a world of its own and measures nothing. */
    static World checkWorldSize(Launched launched, World world) {
        if (world.job().size() != launched.processes()) {
            throw BenchException.badEnvironment(
                    "the launcher started " + launched.processes() + " processes, but MPI's world has "
                            + world.job().size() + ", with " + world.libraries().get("mpi") + " from "
                            + world.libraries().get("mpi_path")
                            + "; start the job with that MPI's own mpirun, or with srun --mpi=pmix (MPICH: --mpi=pmi2)");
        }
        return world;
    }

    /** Ranks with different plans would call different collectives, and hang. */
    static void checkSameRequest(Job processes, Request request, Selection selection) {
        String mine = String.join(" ", request.arguments()) + " ("
                + selection.backend().label() + " on " + selection.memory().label()
                + request.split().map(split -> ", split " + split.label()).orElse("") + ")";
        String first = new String(processes.broadcast(mine.getBytes(UTF_8)), UTF_8);
        Optional<String> other =
                processes.first(Optional.of("rank " + processes.member() + " on " + Libc.hostname() + " has " + mine)
                        .filter(_ -> !mine.equals(first)));
        if (other.isPresent()) {
            throw new Refusal(
                    ExitStatus.BAD_ENVIRONMENT,
                    "the ranks' arguments differ: rank 0 has " + first + ", but " + other.get());
        }
    }

    /** Records where each rank runs, and with what. */
    static void describe(Worker worker, int colour, Map<String, String> jobLibraries) {
        Communicator communicator = worker.communicator();
        String mine = communicator.members().stream()
                .map(member -> member.memory().device())
                .map(device -> String.join(
                        "\t",
                        "" + colour,
                        "" + ProcessHandle.current().pid(),
                        Libc.hostname(),
                        "" + device.index(),
                        device.busId(),
                        device.name()))
                .collect(Collectors.joining("\n"));
        List<byte[]> all = worker.job().gather(mine.getBytes(UTF_8));
        if (!worker.leads()) {
            return;
        }
        Selection selection = worker.selection();
        worker.journal().update(result -> {
            all.stream()
                    .flatMap(bytes -> new String(bytes, UTF_8).lines())
                    .map(line -> line.split("\t", -1))
                    .forEach(f -> result.devices.add(new RankInfo(
                            result.devices.size(),
                            Integer.parseInt(f[0]),
                            Long.parseLong(f[1]),
                            f[2],
                            Integer.parseInt(f[3]),
                            f[4],
                            f[5])));
            result.ranks = result.devices.size();
            result.groupRanks = communicator.size();
            result.backend = selection.backend().label();
            result.memory = selection.memory().label();
            result.binding = selection.backend().features().contains(Backend.Feature.USES_MPI)
                    ? selection.options().binding()
                    : null;
            result.transport = communicator.transport();
            result.libraries.putAll(jobLibraries);
            result.libraries.putAll(selection.memory().libraries());
            result.libraries.putAll(communicator.libraries());
            result.libraries.put("java", Runtime.version().toString());
        });
    }
}
