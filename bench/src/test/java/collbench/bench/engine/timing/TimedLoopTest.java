package collbench.bench.engine.timing;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.engine.RankGroup;
import collbench.bench.engine.watch.Progress;
import collbench.core.backend.Communicator;
import collbench.core.backend.Job;
import collbench.core.backend.Operation;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The order of calls is that of nccl-tests: {@code |} a barrier, {@code i} an issue, {@code w} a wait, {@code ()} a group. */
class TimedLoopTest {
    private static final long WAIT_NS = 2_000_000;

    private final StringBuilder calls = new StringBuilder();
    private long waitedNs;

    @ParameterizedTest
    @CsvSource({"1, 0, |iiw", "2, 0, |(ii)(ii)w", "1, 1, |iw|iw|w", "1, 2, |iwiww", "2, 3, |(ii)w|(ii)w|"})
    void twoIterationsMakeTheseCallsAndEveryWaitIsTimed(int aggregated, int blocking, String expected) {
        Job job = recording(Job.class);
        Communicator communicator = recording(Communicator.class);
        Operation operation = new Operation() {
            @Override
            public void issue(int slot) {
                calls.append('i');
            }

            @Override
            public void beginGroup() {
                calls.append('(');
            }

            @Override
            public void endGroup() {
                calls.append(')');
            }
        };
        RankGroup group = new RankGroup(job, job, communicator, 0, new Progress(""), true);

        long batchNs = new TimedLoop(operation, communicator, group, 2, aggregated, blocking, 1).runNs();

        assertThat(calls).hasToString(expected);
        assertThat(batchNs).isGreaterThanOrEqualTo(waitedNs);
    }

    private <T> T recording(Class<T> type) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (_, method, _) -> {
            if (method.getName().equals("await")) {
                long startNs = System.nanoTime();
                LockSupport.parkNanos(WAIT_NS);
                waitedNs += System.nanoTime() - startNs;
            }
            calls.append(Map.of("await", "w", "barrier", "|").get(method.getName()));
            return null;
        }));
    }
}
