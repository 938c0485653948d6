package collbench.bench.sweep;

import collbench.bench.cluster.Worker;
import collbench.bench.timing.TimedLoop;
import collbench.bench.watch.Progress;
import collbench.core.BenchException;
import collbench.core.algorithm.Algorithm;
import collbench.core.backend.Communicator;
import collbench.core.backend.Operation;
import collbench.core.backend.UnsupportedCall;
import collbench.core.collective.Call;
import collbench.core.collective.Workload;
import java.util.List;
import java.util.Optional;

/**
 * The untimed first call of a collective, on the smallest message. It makes the library connect the ranks and tell its
 * paths, and shows whether the settings in force allow the collective at all.
 */
final class FirstCall {
    private FirstCall() {}

    /** Why the library refuses it, if it does. Every worker calls it together. */
    static Optional<String> refusal(Worker worker, Algorithm algorithm, Buffers buffers, Workload kind) {
        Progress progress = worker.progress();
        Communicator communicator = worker.communicator();
        progress.phase("connecting for " + Agenda.name(kind.collective(), algorithm));
        List<Call> calls = buffers.calls(communicator, Meter.smallest(kind), 1);
        Optional<BenchException> refused = Optional.empty();
        try (Operation operation = progress.waitingFor(() -> algorithm.prepare(communicator, calls))) {
            new TimedLoop(operation, communicator, worker, 1, 1, 0, 1).runNs();
        } catch (UnsupportedCall e) {
            refused = Optional.of(e);
        }
        // Ranks with other settings may be waiting in the call. The watchdog then reports the refusal.
        progress.pendingFailure(refused);
        Optional<String> reason = worker.job().first(refused.map(BenchException::getMessage));
        progress.pendingFailure(Optional.empty());
        return reason;
    }
}
