package collbench.bench.engine;

import collbench.bench.engine.watch.Progress;
import collbench.core.BenchException;
import collbench.core.algorithm.Algorithm;
import collbench.core.backend.Communicator;
import collbench.core.backend.Job;
import collbench.core.collective.Collective;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * Some ranks with their communicator, as one of their worker threads sees them. All timing is against a group. Several
 * can live at once, and those that share no rank can be timed at once.
 *
 * @param job the workers that share barriers and averages: the group's own, or under {@code NCCL_TESTS_SPLIT} all
 * @param peers the workers whose ranks share the communicator
 * @param firstRank the number in the whole job of this thread's first rank
 * @param wholeJob whether {@code job} has all workers, so that what it agrees on is known to all
 */
public record RankGroup(
        Job job, Job peers, Communicator communicator, int firstRank, Progress progress, boolean wholeJob) {
    /** The watchdog ends a job in which a rank waits in vain, and names the other. So our own code never gives up. */
    public static final Duration NO_TIMEOUT = Duration.ofDays(365);

    /** Whether this thread gets the figures of all. */
    public boolean leads() {
        return job.member() == 0;
    }

    /** The number in the whole job, not in the group, of one of this thread's ranks. */
    public int rank(int local) {
        return firstRank + local;
    }

    /** See {@link Refusal#agree}. */
    public <T> T agree(Supplier<T> step) {
        try {
            return Refusal.agree(job, progress, step);
        } catch (Refusal refusal) {
            // Ranks outside the group do not know of it, so then the watchdog has to end the job.
            throw wholeJob ? refusal : new BenchException(refusal.status(), refusal.getMessage());
        }
    }

    /** These ranks on the communicator that the library's own call of {@code collective} is to use. It needs no closing. */
    public RankGroup forCollective(Collective collective) {
        return agree(() -> progress.waitingFor(() -> communicator.dedicatedTo(collective)))
                .map(own -> new RankGroup(job, peers, own, firstRank, progress, wholeJob))
                .orElse(this);
    }

    /** See {@link Algorithm#join}. */
    public Algorithm join(Algorithm algorithm) {
        return agree(() -> progress.waitingFor(() -> algorithm.join(communicator, peers, NO_TIMEOUT)));
    }

    public void leave(Algorithm joined) {
        progress.beginWaiting();
        joined.leave();
        progress.endWaiting();
    }

    /** The whole group calls it together. Not in a {@code finally}: after a failure the others may never come. */
    public void close() {
        job.barrier();
        progress.beginWaiting();
        communicator.close();
        peers.free();
        progress.endWaiting();
    }
}
