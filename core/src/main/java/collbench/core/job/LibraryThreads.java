package collbench.core.job;

import java.util.concurrent.Executor;

/** Threads that may call a native library. */
public final class LibraryThreads {
    /** Libraries are written for a C program's 8 MiB. NCCL's topology search overflows Java's usual 1 MiB. */
    private static final long STACK_BYTES = 32L << 20;

    private LibraryThreads() {}

    /** Runs each task on a new thread, which does not keep the process alive. */
    public static Executor named(String name) {
        return Thread.ofPlatform().daemon().name(name).stackSize(STACK_BYTES)::start;
    }
}
