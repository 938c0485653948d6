package collbench.bench.contract;

import static java.nio.charset.StandardCharsets.UTF_8;

import collbench.bench.cli.JobOptions;
import collbench.bench.cluster.Cluster;
import collbench.bench.cluster.NetworkWatch;
import collbench.bench.cluster.Worker;
import collbench.bench.output.SweepOutputs;
import collbench.core.BenchException;
import collbench.core.ExitStatus;
import collbench.core.algorithm.Algorithm;
import collbench.core.algorithm.Algorithms;
import collbench.core.result.RunResult;
import collbench.launcher.Launcher;
import java.io.PrintWriter;
import java.util.List;
import java.util.function.Supplier;
import picocli.CommandLine;

/**
 * What every backend, binding and memory must do. It is a program and not a unit test, since it runs on every rank of a
 * job, and takes the sweep's options for choosing them:
 *
 * <pre>mpirun -np 3 java -cp bench.jar:test-classes collbench.bench.contract.Contract --backend nccl</pre>
 *
 * It needs no test library. A breach ends the job with a message; success ends with a line that starts with {@link #PASSED}.
 */
public final class Contract {
    public static final String PASSED = "contract passed";

    private Contract() {}

    public static void main(String[] arguments) throws Exception {
        Launcher.restart(arguments);
        ExitStatus status;
        try {
            JobOptions options = CommandLine.populateCommand(new JobOptions(), arguments);
            status = Cluster.run(options.request(List.of(arguments), SweepOutputs.none()), Contract::run);
        } catch (BenchException e) {
            status = Cluster.refuse(e, new PrintWriter(System.err, true, UTF_8));
        }
        System.exit(status.code());
    }

    static void expect(boolean holds, Supplier<String> what) {
        if (!holds) {
            throw new BenchException(ExitStatus.WRONG_DATA, "contract broken: " + what.get());
        }
    }

    private static ExitStatus run(Worker worker, NetworkWatch network) {
        network.check();
        JobContract.check(worker.job());
        worker.communicator().members().forEach(member -> MemoryContract.check(member.memory()));
        GpuContract.check(worker);
        int cases = 0;
        for (Algorithm listed : Algorithms.ALL) {
            Algorithm algorithm = worker.join(listed);
            cases += new CollectiveContract(worker, algorithm).check();
            worker.leave(algorithm);
        }
        if (worker.leads()) {
            RunResult run = worker.journal().snapshot();
            System.out.println(PASSED + ": " + cases + " cases on " + run.ranks() + " ranks, " + run.backend()
                    + " over " + run.transport() + ", " + run.memory() + " memory");
        }
        return ExitStatus.OK;
    }
}
