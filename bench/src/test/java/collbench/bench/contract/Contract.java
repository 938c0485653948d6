package collbench.bench.contract;

import collbench.bench.cli.Main;
import collbench.bench.cli.MeasuringCommand;
import collbench.bench.engine.Experiment;
import collbench.bench.engine.RankGroup;
import collbench.bench.engine.Request;
import collbench.bench.engine.RunEvent;
import collbench.bench.engine.RunListener;
import collbench.bench.engine.Session;
import collbench.core.BenchException;
import collbench.core.ExitStatus;
import collbench.core.algorithm.Algorithm;
import collbench.core.algorithm.Algorithms;
import collbench.core.result.RunResult;
import collbench.launcher.Launcher;
import java.util.function.Supplier;
import picocli.CommandLine.Command;

/**
 * What every backend, binding and memory must do. It is a program and not a unit test, since it runs on every rank of a
 * job, and takes the sweep's options for choosing them:
 *
 * <pre>mpirun -np 3 java -cp bench.jar:test-classes collbench.bench.contract.Contract --backend nccl</pre>
 *
 * It needs no test library. A breach ends the job with a message; success ends with a line that starts with {@link #PASSED}.
 */
@Command(name = "contract")
public final class Contract extends MeasuringCommand {
    public static final String PASSED = "contract passed";

    private Contract() {}

    public static void main(String[] arguments) throws Exception {
        Launcher.restart(arguments);
        Main.runAndExit(new Contract(), arguments);
    }

    static void expect(boolean holds, Supplier<String> what) {
        if (!holds) {
            throw new BenchException(ExitStatus.WRONG_DATA, "contract broken: " + what.get());
        }
    }

    @Override
    protected Supplier<Experiment> experiments(Request request) {
        return () -> Contract::run;
    }

    private static void run(Session session, RunListener listener) {
        RankGroup worker = session.world();
        JobContract.check(worker.job());
        worker.communicator().members().forEach(member -> MemoryContract.check(member.memory()));
        GpuContract.check(worker, session.selection().backend());
        int cases = 0;
        for (Algorithm listed : Algorithms.ALL) {
            Algorithm algorithm = worker.join(listed);
            cases += new CollectiveContract(worker, algorithm).check();
            worker.leave(algorithm);
        }
        if (worker.leads()) {
            RunResult run = session.result();
            listener.event(new RunEvent.Line(PASSED + ": " + cases + " cases on " + run.ranks() + " ranks, "
                    + run.backend() + " over " + run.transport() + ", " + run.memory() + " memory"));
        }
    }
}
