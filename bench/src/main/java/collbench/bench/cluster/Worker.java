package collbench.bench.cluster;

import collbench.bench.watch.Progress;
import collbench.core.algorithm.Algorithm;
import collbench.core.backend.Communicator;
import collbench.core.backend.Job;
import collbench.core.collective.Collective;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * One thread's place in a job that is ready to measure.
 *
 * @param job the worker threads of all processes; barriers and averages span it
 * @param group those whose ranks share this thread's communicator
 * @param firstOfHost true on one worker of each host
 * @param deviceSharers the most ranks that use any one of this thread's devices
 * @param setUpBytes what the library took of a device's memory when it connected
 * @param patience how long our own code may spin for another rank: longer than the watchdog, which names that rank
 */
public record Worker(
        Job job,
        Job group,
        Selection selection,
        Communicator communicator,
        boolean firstOfHost,
        int deviceSharers,
        long setUpBytes,
        Duration patience,
        Progress progress,
        Journal journal) {
    /** Whether this is the one thread of the job that prints and records. */
    public boolean leads() {
        return job.member() == 0;
    }

    /** The number in the whole job, not in its group, of one of this thread's ranks. */
    public int rank(int local) {
        return job.member() * communicator.members().size() + local;
    }

    /** See {@link Refusal#agree}. */
    public <T> T agree(Supplier<T> step) {
        return Refusal.agree(job, progress, step);
    }

    /** This worker, on the communicator that the library's own call of {@code collective} is to use. */
    public Worker forCollective(Collective collective) {
        return agree(() -> progress.waitingFor(() -> communicator.dedicatedTo(collective)))
                .map(own -> new Worker(
                        job,
                        group,
                        selection,
                        own,
                        firstOfHost,
                        deviceSharers,
                        setUpBytes,
                        patience,
                        progress,
                        journal))
                .orElse(this);
    }

    /** See {@link Algorithm#join}. */
    public Algorithm join(Algorithm algorithm) {
        return agree(() -> progress.waitingFor(() -> algorithm.join(communicator, group, patience)));
    }

    public void leave(Algorithm joined) {
        progress.beginWaiting();
        joined.leave();
        progress.endWaiting();
    }

    /** Says it once for the job, and keeps it in the result. Every worker may call it. */
    public void warn(String text) {
        if (leads()) {
            journal.warn(text);
        }
    }
}
