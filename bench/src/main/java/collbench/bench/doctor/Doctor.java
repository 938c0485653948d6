package collbench.bench.doctor;

import collbench.bench.analysis.Figures;
import collbench.bench.cluster.Census;
import collbench.bench.cluster.Launched;
import collbench.bench.cluster.Preflight;
import collbench.bench.cluster.Request;
import collbench.bench.cluster.Roster;
import collbench.core.BenchException;
import collbench.core.ExitStatus;
import collbench.core.backend.Job;
import collbench.core.backend.JobProvider;
import collbench.core.backend.JobProvider.World;
import collbench.core.host.Libc;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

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
    private final Launched launched = Launched.fromEnvironment();
    private final String host = Libc.hostname();
    private final Examination own;
    private int printed;

    private Doctor(Request request) {
        this.request = request;
        this.own = Examination.ofThisProcess(request);
    }

    public static ExitStatus run(Request request) {
        return new Doctor(request).report();
    }

    private ExitStatus report() {
        if (launched.rank() == 0) {
            System.out.println("# collbench doctor: " + (launched.mayHavePeers() ? "rank 0 on " : "") + host);
            own.description().forEach(System.out::println);
            System.out.println();
            own.findings().forEach(finding -> print(finding.text()));
        }
        if (!launched.mayHavePeers()) {
            return conclude("");
        }
        if (launched.rank() == 0) {
            System.out.println("# starting MPI, over shared memory and TCP, to hear from the other ranks");
        }
        int patienceSeconds = request.timeouts().seconds().orElseThrow();
        if (patienceSeconds > 0) {
            CompletableFuture.delayedExecutor(patienceSeconds, TimeUnit.SECONDS)
                    .execute(() -> Runtime.getRuntime()
                            .halt(speakAlone("not all of them answered within " + patienceSeconds + " s")
                                    .code()));
        }
        try {
            return consult();
        } catch (BenchException noMpi) {
            return speakAlone(noMpi.getMessage());
        }
    }

    private ExitStatus consult() {
        own.findings().stream()
                .map(Finding::variable)
                .filter(name -> name.startsWith("OMPI_MCA_"))
                .forEach(Libc::unsetenv);
        PLAIN_MPI.forEach((name, value) -> Libc.setenv(name, value, true));
        World world =
                ServiceLoader.load(JobProvider.class).findFirst().orElseThrow().start(request.options());
        Job job = Preflight.checkWorldSize(launched, world).job();
        List<List<String>> hosts = Census.of(job, List.of(host));
        List<List<String>> findings =
                Census.of(job, own.findings().stream().map(Finding::text).toList());
        List<Map<String, String>> facts = Census.of(job, own.facts());
        ExitStatus status = job.member() == 0
                ? compare(new Roster(hosts.stream().map(List::getFirst).toList()), findings, facts)
                : ExitStatus.OK;
        long agreed = job.max(status.code());
        world.finish();
        return ExitStatus.of((int) agreed);
    }

    private ExitStatus compare(
            Roster roster, List<List<String>> findingsOfRank, List<Map<String, String>> factsOfRank) {
        Map<String, List<Integer>> ranksOfFinding = new LinkedHashMap<>();
        for (int rank = 0; rank < findingsOfRank.size(); rank++) {
            for (String finding : findingsOfRank.get(rank)) {
                ranksOfFinding.computeIfAbsent(finding, _ -> new ArrayList<>()).add(rank);
            }
        }
        ranksOfFinding.forEach((finding, ranks) -> {
            if (ranks.getFirst() != 0) {
                print(roster.name(ranks) + ": " + finding);
            } else if (ranks.size() < findingsOfRank.size()) {
                System.out.println("Finding " + (findingsOfRank.getFirst().indexOf(finding) + 1) + " holds only for "
                        + roster.name(ranks) + ".");
            }
        });
        for (String difference : roster.differences(factsOfRank)) {
            print(Finding.of(
                            difference,
                            "give all hosts the same software and links, and pass each variable on with mpirun -x NAME")
                    .text());
        }
        long hosts = roster.hosts().stream().distinct().count();
        return conclude(" among " + roster.hosts().size() + " ranks on " + Figures.count(hosts, "host"));
    }

    /** With no way to agree, each rank says what it found. */
    private ExitStatus speakAlone(String cause) {
        if (launched.rank() == 0) {
            print(Finding.of(
                            "the ranks cannot reach each other: " + cause,
                            "run doctor alone on each host; if that is clean, see that TCP between the hosts is open, and"
                                    + " name their common network in OMPI_MCA_btl_tcp_if_include")
                    .text());
        } else {
            own.findings()
                    .forEach(finding ->
                            System.out.println("rank " + launched.rank() + " on " + host + ": " + finding.text()));
        }
        LockSupport.parkNanos(TIME_TO_SPEAK_NS);
        return ExitStatus.FINDING;
    }

    private void print(String finding) {
        System.out.println(++printed + ". " + finding);
    }

    private ExitStatus conclude(String where) {
        System.out.println((printed == 0 ? "No findings" : Figures.count(printed, "finding")) + where + ".");
        return printed == 0 ? ExitStatus.OK : ExitStatus.FINDING;
    }
}
