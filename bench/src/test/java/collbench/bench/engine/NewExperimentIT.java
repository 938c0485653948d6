package collbench.bench.engine;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.cli.Main;
import collbench.bench.cli.MeasuringCommand;
import collbench.bench.engine.measure.Buffers;
import collbench.bench.engine.measure.Meter;
import collbench.bench.engine.measure.Sampling;
import collbench.bench.gpu.StandIn;
import collbench.bench.testing.Launch;
import collbench.bench.testing.Outcome;
import collbench.bench.testing.Programs;
import collbench.core.BenchException;
import collbench.core.algorithm.Algorithms;
import collbench.core.collective.AllReduce;
import collbench.core.collective.Workload;
import collbench.core.data.DataType;
import collbench.core.data.ReduceOp;
import collbench.core.result.Method;
import collbench.core.result.Network;
import collbench.core.result.Point;
import collbench.core.result.RunResult;
import collbench.core.result.Verdict;
import collbench.launcher.Launcher;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine.Command;

/** All that a new measuring command has to write is in this file. The rest it gets from the engine. */
class NewExperimentIT {
    /** Times an all_reduce in both halves of the job at once, while a group of all ranks lives on beside them. */
    @Command(name = "halves")
    public static final class Halves extends MeasuringCommand implements Experiment {
        public static void main(String[] arguments) throws Exception {
            Launcher.restart(arguments);
            Main.runAndExit(new Halves(), arguments);
        }

        @Override
        protected Supplier<Experiment> experiments(Request request) {
            return () -> this;
        }

        @Override
        public void run(Session session, RunListener listener) {
            for (int spare = Integer.getInteger("spare.groups", 0); spare > 0; spare--) {
                session.split(0).close();
            }
            RankGroup all = session.split(0);
            RankGroup half = session.split(session.job().member() % 2);
            half.agree(() -> {
                if (session.job().member() == Integer.getInteger("refusing.rank", -1)) {
                    throw BenchException.badEnvironment("this half cannot run");
                }
                return half;
            });
            Point ofHalf = measure(half, 1024);
            session.gather(half.leads() ? List.of(ofHalf) : List.of())
                    .forEach(point -> listener.points(List.of(point)));
            while (session.job().member() == Integer.getInteger("stuck.rank", -1)) {
                LockSupport.park();
            }
            listener.points(List.of(measure(all, 2048)));
            half.close();
            all.close();
        }

        private static Point measure(RankGroup group, long bytes) {
            Method method = new Method(1, 1, bytes, bytes, 0, 2, 1, 2, 1, 1, 0, 0, 1, 0, false, false);
            Workload work = new Workload(
                    new AllReduce(),
                    DataType.FLOAT,
                    ReduceOp.SUM,
                    0,
                    bytes / 4,
                    group.communicator().size(),
                    false);
            try (Buffers buffers = new Buffers(group, Algorithms.LIBRARY, bytes, 0)) {
                return new Meter(
                                group, method, new Sampling(0, OptionalInt.of(3), 0), Algorithms.LIBRARY, buffers, work)
                        .measure(work);
            }
        }
    }

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"mpi", "nccl"})
    void groupsAreTimedAtOnceAndEveryFormatIsWritten(String backend) {
        List<String> endings = List.of("csv", "md", "html", "xml", "prom", "hlog");
        String outputs = endings.stream()
                .map(ending -> " --output " + folder.resolve("run." + ending))
                .collect(Collectors.joining());

        StandIn.HOST_CUDA
                .in(halves("--backend " + backend + outputs).ranks(4))
                .run()
                .exits(0);

        RunResult run = result();
        assertThat(run.verdict()).isEqualTo(Verdict.PASS);
        assertThat(run.network()).isEqualTo(Network.SHARED_MEMORY);
        assertThat(run.devices()).hasSize(4);
        assertThat(run.points())
                .extracting(point -> point.bytes() + " B on "
                        + point.perRank().timeUs().size() + " ranks, " + point.wrong() + " wrong")
                .containsExactly(
                        "1024 B on 2 ranks, 0 wrong", "1024 B on 2 ranks, 0 wrong", "2048 B on 4 ranks, 0 wrong");
        endings.forEach(
                ending -> assertThat(folder.resolve("run." + ending)).content().contains("all_reduce"));
    }

    @Test
    void theWatchdogEndsItAndItsPointsAreKept() {
        Outcome outcome = halves("--backend mpi -T 4s")
                .ranks(2)
                .javaFlag("-Dstuck.rank=1")
                .run()
                .exits(4);

        assertThat(outcome.messages()).singleElement().asString().contains("rank 1");
        assertThat(result().points()).hasSize(2);
    }

    /** MPICH has room for about 2,000 communicators. */
    @Test
    void aClosedGroupIsFreed() {
        Programs.require("mpirun.mpich");

        halves("--backend mpi")
                .under("mpirun.mpich", "-iface", "lo", "-np", "1")
                .javaFlag("-Dspare.groups=2500")
                .run()
                .exits(0);

        assertThat(result().points()).hasSize(2);
    }

    @Test
    void aRefusalInOneGroupEndsTheOthersAndIsSaid() {
        halves("--backend mpi").ranks(2).javaFlag("-Drefusing.rank=1").run().isRefused(3, "this half cannot run");

        assertThat(result().error()).contains("rank 1", "this half cannot run");
    }

    private Launch halves(String words) {
        return Launch.bench(words + " --output", folder.resolve("run.json")).main(Halves.class);
    }

    private RunResult result() {
        return Outcome.result(folder.resolve("run.json"));
    }
}
