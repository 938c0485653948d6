package collbench.core.job;

import collbench.core.backend.Job;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * A job whose members are the worker threads of every process. Only a process's first thread talks to the other
 * processes, and it is the thread that started the job, so MPI needs no locks.
 */
public final class Team implements Job {
    /** What the threads of one process share. */
    private static final class SharedState {
        final AtomicLong arrivals = new AtomicLong();
        final AtomicReferenceArray<Object> offers;

        SharedState(int threads) {
            offers = new AtomicReferenceArray<>(threads);
        }
    }

    private final Job processes;
    private final SharedState shared;
    private final int thread;
    private final int threads;

    private Team(Job processes, SharedState shared, int thread) {
        this.processes = processes;
        this.shared = shared;
        this.thread = thread;
        this.threads = shared.offers.length();
    }

    /**
     * Runs {@code worker} on so many threads, the calling one first among them, and returns that one's result once all
     * have ended. A worker must not throw, since the others would wait for it: it ends the process instead.
     */
    public static <T> T run(Job processes, int threads, Function<Job, T> worker) {
        if (threads == 1) {
            return worker.apply(processes);
        }
        SharedState shared = new SharedState(threads);
        List<CompletableFuture<T>> others = new ArrayList<>();
        for (int thread = 1; thread < threads; thread++) {
            Team member = new Team(processes, shared, thread);
            others.add(CompletableFuture.supplyAsync(
                    () -> worker.apply(member), LibraryThreads.named("worker-" + thread)));
        }
        T result = worker.apply(new Team(processes, shared, 0));
        others.forEach(CompletableFuture::join);
        return result;
    }

    @Override
    public int member() {
        return processes.member() * threads + thread;
    }

    @Override
    public int size() {
        return processes.size() * threads;
    }

    @Override
    public void barrier() {
        threadBarrier();
        if (processes.size() > 1) {
            if (thread == 0) {
                processes.barrier();
            }
            threadBarrier();
        }
    }

    @Override
    public void allReduce(long[] values, Fold fold) {
        long[] result = collect(values, all -> {
            long[] folded = values.clone();
            for (long[] other : all.subList(1, threads)) {
                for (int i = 0; i < folded.length; i++) {
                    folded[i] = fold == Fold.SUM ? folded[i] + other[i] : Math.max(folded[i], other[i]);
                }
            }
            processes.allReduce(folded, fold);
            return folded;
        });
        System.arraycopy(result, 0, values, 0, values.length);
    }

    @Override
    public List<byte[]> gather(byte[] mine) {
        List<byte[]> gathered = collect(mine, all -> {
            List<List<byte[]>> byThread = all.stream().map(processes::gather).toList();
            return IntStream.range(0, byThread.getFirst().size() * threads)
                    .mapToObj(member -> byThread.get(member % threads).get(member / threads))
                    .toList();
        });
        return thread == 0 ? gathered : List.of();
    }

    @Override
    public byte[] broadcast(byte[] mine) {
        return shareInProcess(() -> processes.broadcast(mine));
    }

    @Override
    public Job split(int colour) {
        return new Team(shareInProcess(() -> processes.split(colour)), shared, thread);
    }

    @Override
    public Job node() {
        return new Team(shareInProcess(processes::node), shared, thread);
    }

    @Override
    public void free() {
        shareInProcess(() -> {
            processes.free();
            return true;
        });
    }

    @Override
    public <T> T shareInProcess(Supplier<T> maker) {
        return collect(maker, _ -> maker.get());
    }

    /** The first thread works on what all have offered, and all get its answer. */
    @SuppressWarnings("unchecked") // Every thread is in the same call, so the types agree.
    private <O, A> A collect(O offer, Function<List<O>, A> work) {
        shared.offers.set(thread, offer);
        threadBarrier();
        if (thread == 0) {
            shared.offers.set(
                    0,
                    work.apply(IntStream.range(0, threads)
                            .mapToObj(t -> (O) shared.offers.get(t))
                            .toList()));
        }
        threadBarrier();
        A answer = (A) shared.offers.get(0);
        threadBarrier();
        return answer;
    }

    private void threadBarrier() {
        long everyone = (shared.arrivals.getAndIncrement() / threads + 1) * threads;
        for (long spins = 0; shared.arrivals.get() < everyone; spins++) {
            Spin.pause(spins);
        }
    }
}
