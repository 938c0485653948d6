package collbench.bench.doctor;

import collbench.bench.engine.LaunchInfo;
import collbench.bench.engine.RankList;
import collbench.bench.engine.Records;
import collbench.bench.engine.Request;
import collbench.bench.engine.lifecycle.Preflight;
import collbench.bench.text.Words;
import collbench.core.BenchException;
import collbench.core.ExitStatus;
import collbench.core.backend.Job;
import collbench.core.backend.JobProvider;
import collbench.core.backend.JobProvider.World;
import collbench.core.host.Libc;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/**
 * Says whether an environment is sound. Each process examines itself, and rank 0 prints its own findings before MPI
 * starts, since an MPI that cannot start ends the process. MPI then serves only to hear from the other ranks.
 */
public final class Doctor {
    /** What could keep MPI from starting gives way to what every Open MPI has: shared memory and TCP. */
    private static final Map<String, String> PLAIN_MPI = Map.of(
            "OMPI_MCA_pml", "ob1",
            "OMPI_MCA_btl", "^openib,uct,ofi,usnic,smcuda",
            "OMPI_MCA_coll", "^hcoll,ucc",
            "OMPI_MCA_osc", "^ucx");

    /** The first process to exit makes the launcher end the others. */
    private static final long TIME_TO_SPEAK_NS = 2_000_000_000L;

    private final Request request;
    private final Consumer<String> out;
    private final IntConsumer halt;
    private final LaunchInfo launch = LaunchInfo.fromEnvironment();
    private final String host = Libc.hostname();
    private final Examination own;
    private int printed;

    private Doctor(Request request, Consumer<String> out, IntConsumer halt) {
        this.out = out;
        this.halt = halt;
        this.request = request;
        this.own = Examination.ofThisProcess(request);
    }

    /**
     * Examines this process, and under a launcher all.
     *
     * @param out gets each line
     * @param halt ends this process with an exit code, when the other ranks do not answer
     */
    public static ExitStatus run(Request request, Consumer<String> out, IntConsumer halt) {
        return new Doctor(request, out, halt).report();
    }

    private ExitStatus report() {
        if (launch.rank() == 0) {
            out.accept("# collbench doctor: " + (launch.mayHavePeers() ? "rank 0 on " : "") + host);
            own.description().forEach(out);
            out.accept("");
            own.findings().forEach(finding -> print(finding.text()));
        }
        if (!launch.mayHavePeers()) {
            return conclude("");
        }
        if (launch.rank() == 0) {
            out.accept("# starting MPI, over shared memory and TCP, to hear from the other ranks");
        }
        Duration timeout = request.timeouts().measuring().orElseThrow();
        if (!timeout.isZero()) {
            String cause = "not all of them answered within " + Words.plain((double) timeout.toMillis() / 1e3) + " s";
            CompletableFuture.delayedExecutor(timeout.toMillis(), TimeUnit.MILLISECONDS)
                    .execute(() -> halt.accept(speakAlone(cause).code()));
        }
        try {
            return consult();
        } catch (BenchException noMpi) {
            return speakAlone(noMpi.getMessage());
        }
    }

    private ExitStatus consult() {
        own.findings().stream()
                .map(Fault::variable)
                .filter(name -> name.startsWith("OMPI_MCA_"))
                .forEach(Libc::unsetenv);
        PLAIN_MPI.forEach((name, value) -> Libc.setenv(name, value, true));
        World world =
                ServiceLoader.load(JobProvider.class).findFirst().orElseThrow().start(request.options());
        Job job = Preflight.checkWorldSize(launch, world).job();
        List<String> hosts = Records.gather(job, host);
        List<List<String>> findings =
                Records.gather(job, own.findings().stream().map(Fault::text).toList());
        List<Map<String, String>> facts = Records.gatherAlike(job, own.facts());
        ExitStatus status = job.member() == 0 ? compare(new RankList(hosts), findings, facts) : ExitStatus.OK;
        long agreed = job.max(status.code());
        world.finish();
        return ExitStatus.of((int) agreed);
    }

    private ExitStatus compare(
            RankList rankList, List<List<String>> findingsOfRank, List<Map<String, String>> factsOfRank) {
        Map<String, List<Integer>> ranksOfFinding = new LinkedHashMap<>();
        for (int rank = 0; rank < findingsOfRank.size(); rank++) {
            for (String finding : findingsOfRank.get(rank)) {
                ranksOfFinding.computeIfAbsent(finding, _ -> new ArrayList<>()).add(rank);
            }
        }
        ranksOfFinding.forEach((finding, ranks) -> {
            if (ranks.getFirst() != 0) {
                print(rankList.name(ranks) + ": " + finding);
            } else if (ranks.size() < findingsOfRank.size()) {
                out.accept("Finding " + (findingsOfRank.getFirst().indexOf(finding) + 1) + " holds only for "
                        + rankList.name(ranks) + ".");
            }
        });
        for (String difference : rankList.differences(factsOfRank)) {
            print(Fault.of(
                            difference,
                            "give all hosts the same software and links, and pass each variable on with mpirun -x NAME")
                    .text());
        }
        long hosts = rankList.hosts().stream().distinct().count();
        return conclude(" among " + rankList.hosts().size() + " ranks on " + Words.count(hosts, "host"));
    }

    /** With no way to agree, each rank says what it found. */
    private ExitStatus speakAlone(String cause) {
        if (launch.rank() == 0) {
            print(Fault.of(
                            "the ranks cannot reach each other: " + cause,
                            "run doctor alone on each host; if that is clean, see that TCP between the hosts is open, and"
                                    + " name their common network in OMPI_MCA_btl_tcp_if_include")
                    .text());
        } else {
            own.findings()
                    .forEach(finding -> out.accept("rank " + launch.rank() + " on " + host + ": " + finding.text()));
        }
        LockSupport.parkNanos(TIME_TO_SPEAK_NS);
        return ExitStatus.FINDING;
    }

    private void print(String finding) {
        out.accept(++printed + ". " + finding);
    }

    private ExitStatus conclude(String where) {
        out.accept((printed == 0 ? "No findings" : Words.count(printed, "finding")) + where + ".");
        return printed == 0 ? ExitStatus.OK : ExitStatus.FINDING;
    }
}
