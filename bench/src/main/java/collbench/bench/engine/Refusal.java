package collbench.bench.engine;

import collbench.bench.engine.watch.Progress;
import collbench.core.BenchException;
import collbench.core.ExitStatus;
import collbench.core.backend.Job;
import java.util.Optional;
import java.util.function.Supplier;

/** A failure that every member of the job knows of, so that they can end in step and say it once. */
public final class Refusal extends BenchException {
    private static final long serialVersionUID = 1L;

    /** For a cause that all members see alike; otherwise use {@link #agree}. */
    public Refusal(ExitStatus status, String message) {
        super(status, message);
    }

    /** Runs {@code step} on every member. If it fails on any, it fails on all, with the lowest one's message. */
    public static <T> T agree(Job job, Progress progress, Supplier<T> step) {
        Optional<T> value = Optional.empty();
        Optional<BenchException> failure = Optional.empty();
        try {
            value = Optional.of(step.get());
        } catch (BenchException e) {
            failure = Optional.of(e);
        }
        // The others may be stuck inside the step, waiting for this member. The watchdog then reports the failure.
        progress.pendingFailure(failure);
        long[] failures = {failure.isPresent() ? 1 : 0};
        job.allReduce(failures, Job.Fold.SUM);
        progress.pendingFailure(Optional.empty());
        if (failures[0] == 0) {
            return value.orElseThrow();
        }
        String who = failures[0] == job.size()
                ? ""
                : progress.who() + (failures[0] > 1 ? " and " + (failures[0] - 1) + " more" : "") + ": ";
        Cause first = Records.first(job, failure.map(e -> new Cause(e.status(), who + e.getMessage())))
                .orElseThrow();
        throw new Refusal(first.status, first.message);
    }

    private record Cause(ExitStatus status, String message) {}
}
