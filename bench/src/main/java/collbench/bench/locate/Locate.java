package collbench.bench.locate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import collbench.bench.analysis.Figures;
import collbench.bench.cluster.Worker;
import collbench.bench.output.AtomicFile;
import collbench.core.BenchException;
import collbench.core.ExitStatus;
import collbench.core.Sizes;
import collbench.core.backend.Memory;
import collbench.core.result.RankInfo;
import collbench.core.result.RunResult;
import collbench.core.result.Survey;
import collbench.core.result.Suspect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One worker's part in {@code locate}. The one that leads searches and reports; the others only measure.
 *
 * @param sizesBytes at which to compare pairs; if there are none, one that suits the memory
 */
public record Locate(List<Long> sizesBytes, boolean allPairs, Optional<Path> excludeFile) {
    private static final long LATENCY_BYTES = 8;
    private static final long HOST_BYTES = 4L << 20;
    private static final long GPU_BYTES = 32L << 20;

    public ExitStatus run(Worker worker) {
        List<Long> sizes = worker.agree(() -> check(worker));
        Exchanges exchanges = new Exchanges(worker, sizes);
        if (!worker.leads()) {
            exchanges.follow();
            exchanges.close();
            return ExitStatus.OK;
        }
        worker.journal().checkpoint();
        RunResult run = worker.journal().snapshot();
        List<String> hosts = run.devices().stream().map(RankInfo::host).toList();
        long hostCount = hosts.stream().distinct().count();
        System.out.println("# collbench locate: " + hosts.size() + " ranks on " + Figures.count(hostCount, "host")
                + ", " + run.backend() + " over " + run.transport() + ", " + run.memory() + " memory, network "
                + requireNonNull(run.network()).label());
        Search.Verdict verdict = Search.run(hosts, sizes, allPairs, exchanges);
        // Not in a finally block: after a failure other ranks may still be using the buffers.
        exchanges.dismiss();
        exchanges.close();

        worker.journal().update(result -> {
            result.suspects = verdict.suspects();
            result.survey = verdict.survey();
        });
        verdict.warnings().forEach(worker::warn);
        lines(verdict, run.devices()).forEach(System.out::println);
        excludeFile.ifPresent(file -> {
            List<String> excluded = excluded(verdict.suspects());
            String list = excluded.isEmpty() ? "" : String.join(",", excluded) + "\n";
            AtomicFile.write(file, out -> out.write(list.getBytes(UTF_8)));
            System.out.println(
                    "Wrote " + (excluded.isEmpty() ? "no host" : String.join(",", excluded)) + " to " + file);
        });
        return verdict.suspects().isEmpty() ? ExitStatus.OK : ExitStatus.FINDING;
    }

    static List<String> lines(Search.Verdict verdict, List<RankInfo> devices) {
        List<String> lines = new ArrayList<>();
        verdict.notes().forEach(note -> lines.add("# " + note));
        for (Suspect suspect : verdict.suspects()) {
            RankInfo first = devices.get(suspect.ranks().getFirst());
            boolean onGpu =
                    suspect.kind() == Suspect.Kind.RANK && !first.busId().matches("[0:]*");
            lines.add("Slow: " + suspect.title() + (onGpu ? " (GPU " + first.busId() + ")" : "") + ": "
                    + suspect.evidence());
        }
        Survey survey = verdict.survey();
        if (!survey.judged()) {
            lines.add("No verdict: no pair has its like in this job. Use 3 hosts or more, or 4 ranks.");
        } else if (verdict.suspects().isEmpty()) {
            lines.add("Nothing is slow among " + survey.pairs().size() + " pairs of ranks, in " + survey.rounds()
                    + " rounds.");
        }
        if (!survey.allPairs()) {
            lines.add("Every host was tried, but only a sample of the links; --all-pairs tries them all.");
        }
        return lines;
    }

    /**
     * The hosts with a fault of their own, by the short names that Slurm uses. Neither end of a link between hosts is at
     * fault.
     */
    static List<String> excluded(List<Suspect> suspects) {
        return suspects.stream()
                .filter(suspect -> suspect.hosts().size() == 1)
                .map(suspect -> suspect.hosts().getFirst())
                .map(host -> host.matches("[\\d.]+") ? host : host.split("\\.", 2)[0])
                .distinct()
                .toList();
    }

    /** Refuses what cannot be done, and returns the sizes to measure. */
    private List<Long> check(Worker worker) {
        if (worker.communicator().size() < 2) {
            throw BenchException.badInput("locate needs at least 2 ranks; start it with mpirun or srun");
        }
        if (worker.leads()) {
            excludeFile.ifPresent(AtomicFile::checkWritable);
        }
        Memory memory = worker.communicator().members().getFirst().memory();
        List<Long> asked = sizesBytes.isEmpty() ? List.of(memory.onHost() ? HOST_BYTES : GPU_BYTES) : sizesBytes;
        long mostBytes = memory.largestMessageBytes(worker.deviceSharers());
        if (asked.getLast() > mostBytes) {
            throw BenchException.badEnvironment("cannot run " + Sizes.format(asked.getLast())
                    + ": the memory holds messages of " + Sizes.format(Math.max(0, mostBytes)) + " at most");
        }
        return Stream.concat(Stream.of(LATENCY_BYTES), asked.stream().filter(bytes -> bytes > LATENCY_BYTES))
                .toList();
    }
}
