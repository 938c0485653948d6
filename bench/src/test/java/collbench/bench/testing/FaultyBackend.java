package collbench.bench.testing;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import collbench.core.BenchException;
import collbench.core.Sizes;
import collbench.core.backend.BackendOptions;
import collbench.core.backend.Communicator;
import collbench.core.backend.Job;
import collbench.core.backend.Memory;
import collbench.core.backend.Operation;
import collbench.core.collective.Call;
import collbench.core.collective.Workload;
import collbench.core.host.Libc;
import collbench.mpi.MpiBackend;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Real MPI with one fault, from the variable {@code FAULT}: a kind, the rank that has it, and the message size from which
 * on. The kinds: {@code flip} a bit of the last element, {@code hang} in the operation, {@code throw}, and {@code late}
 * completion, 1 ms after each operation is issued.
 */
public final class FaultyBackend extends MpiBackend {
    private long doneAtNs = System.nanoTime();

    @Override
    public String label() {
        return "faulty";
    }

    @Override
    public Communicator connect(Job group, List<Memory> memories, BackendOptions options) {
        String[] fault = System.getenv("FAULT").split(" ", -1);
        Communicator real = super.connect(group, memories, options);
        if (group.member() != Integer.parseInt(fault[1])) {
            return real;
        }
        return (Communicator) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Communicator.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("stopwatch")) {
                        // The real one would wait on the real communicator, and miss a late completion.
                        return InvocationHandler.invokeDefault(proxy, method, arguments);
                    }
                    Object answer = method.invoke(real, arguments);
                    while (method.getName().equals("await") && System.nanoTime() - doneAtNs < 0) {
                        Thread.onSpinWait();
                    }
                    if (method.getName().equals("prepare")
                            && ((List<?>) arguments[0]).getFirst() instanceof Call call
                            && call.work().bytes() >= Sizes.parse(fault[2])) {
                        return faulty(fault[0], (Operation) answer, call);
                    }
                    return answer;
                });
    }

    private Operation faulty(String kind, Operation real, Call call) {
        Workload work = call.work();
        return slot -> {
            if (kind.equals("throw")) {
                throw BenchException.badEnvironment("the injected fault");
            }
            while (kind.equals("hang")) {
                LockSupport.park();
            }
            real.issue(slot);
            if (kind.equals("late")) {
                doneAtNs = Math.max(doneAtNs, System.nanoTime()) + 1_000_000;
            } else if (work.receiveCount() > 0) {
                MemorySegment last = Libc.view(
                        call.receiveAddress()
                                + slot * work.bytes()
                                + (work.receiveCount() - 1) * work.type().bytes(),
                        1);
                last.set(JAVA_BYTE, 0, (byte) (last.get(JAVA_BYTE, 0) ^ 1));
            }
        };
    }
}
