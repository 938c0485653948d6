package collbench.bench.engine.measure;

import collbench.bench.engine.RankGroup;
import collbench.bench.engine.timing.TimedLoop;
import collbench.bench.engine.watch.Progress;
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
public final class FirstCall {
    private FirstCall() {}

    /** Why the library refuses it, if it does. Every worker calls it together. */
    public static Optional<String> refusal(RankGroup group, Algorithm algorithm, Buffers buffers, Workload kind) {
        Progress progress = group.progress();
        Communicator communicator = group.communicator();
        progress.phase("connecting for " + Meter.name(kind.collective(), algorithm));
        List<Call> calls = buffers.calls(communicator, Meter.smallest(kind), 1);
        Optional<BenchException> refused = Optional.empty();
        try (Operation operation = progress.waitingFor(() -> algorithm.prepare(communicator, calls))) {
            new TimedLoop(operation, communicator, group, 1, 1, 0, 1).runNs();
        } catch (UnsupportedCall e) {
            refused = Optional.of(e);
        }
        // Ranks with other settings may be waiting in the call. The watchdog then reports the refusal.
        progress.pendingFailure(refused);
        Optional<String> reason = group.job().first(refused.map(BenchException::getMessage));
        progress.pendingFailure(Optional.empty());
        return reason;
    }
}
