package collbench.bench.testing;

import collbench.core.backend.BackendOptions;
import collbench.core.backend.Communicator;
import collbench.core.backend.Job;
import collbench.core.backend.Memory;
import collbench.core.backend.Operation;
import collbench.core.backend.Tuner;
import collbench.core.backend.UnsupportedCall;
import collbench.core.host.Libc;
import collbench.mpi.MpiBackend;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/**
 * Open MPI whose candidates have faults. The property {@code fault.LABEL} gives one a kind: it is {@code slow}, is
 * {@code refused}, or is {@code idle} and moves no data; or on rank 1 it will {@code hang}; or it will {@code crash0} or
 * {@code crash1} that rank with a segmentation fault; or it has {@code scratch} memory, and is very slow on fresh pages.
 */
public final class FaultyCandidates extends MpiBackend {
    private static final long SCRATCH_BYTES = 1 << 20;

    private interface Change {
        Object of(String method, Object[] arguments, Object answer);
    }

    @Override
    public String label() {
        return "faulty-candidates";
    }

    @Override
    public Tuner tuner(Job group, int hosts, List<Memory> memories, BackendOptions options) {
        return changed(Tuner.class, super.tuner(group, hosts, memories, options), (method, arguments, answer) -> {
            if (!method.equals("connect")) {
                return answer;
            }
            String label = ((Optional<?>) arguments[1])
                    .map(candidate -> ((Tuner.Candidate) candidate).label())
                    .orElse("default");
            // The default's time sets the calls in a batch, so a slow candidate gets hundreds of them.
            long slowNs = label.equals("default") ? 5_000_000 : 100_000;
            String kind = System.getProperty("fault." + label, "");
            return changed(
                    Communicator.class,
                    (Communicator) answer,
                    (_, _, made) -> made instanceof Operation real ? faulty(kind, slowNs, group.member(), real) : made);
        });
    }

    private static Operation faulty(String kind, long slowNs, int rank, Operation real) {
        return slot -> {
            if (kind.equals("refused")) {
                throw new UnsupportedCall("the injected refusal");
            }
            if (kind.equals("slow")) {
                LockSupport.parkNanos(slowNs);
            }
            if (kind.equals("scratch") && scratchIsFresh()) {
                LockSupport.parkNanos(20_000_000);
            }
            while (kind.equals("hang") && rank == 1) {
                LockSupport.park();
            }
            if (kind.equals("crash" + rank)) {
                Libc.view(8, 1).get(ValueLayout.JAVA_BYTE, 0);
            }
            if (!kind.equals("idle")) {
                real.issue(slot);
            }
        };
    }

    /** The kernel's pages come filled with zeros, while a block that malloc kept still has the last call's marks. */
    private static boolean scratchIsFresh() {
        long address = Libc.call("malloc", SCRATCH_BYTES);
        MemorySegment scratch = Libc.view(address, SCRATCH_BYTES);
        boolean fresh = scratch.get(ValueLayout.JAVA_BYTE, SCRATCH_BYTES / 2) == 0;
        scratch.fill((byte) 1);
        Libc.call("free", address);
        return fresh;
    }

    private static <T> T changed(Class<T> type, T real, Change change) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (_, method, arguments) -> {
                    try {
                        return change.of(method.getName(), arguments, method.invoke(real, arguments));
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }
}
