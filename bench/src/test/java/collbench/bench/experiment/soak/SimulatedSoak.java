package collbench.bench.experiment.soak;

import collbench.bench.engine.Request;
import collbench.bench.engine.ResultRecorder;
import collbench.bench.experiment.soak.SensorReader.Reading;
import collbench.bench.experiment.sweep.Choice;
import collbench.bench.experiment.sweep.Scope;
import collbench.bench.testing.MadeUp;
import collbench.core.collective.AllReduce;
import collbench.core.collective.Collective;
import collbench.core.collective.Workload;
import collbench.core.data.DataType;
import collbench.core.data.ReduceOp;
import collbench.core.result.Point;
import collbench.core.result.RankInfo;
import collbench.core.result.RunResult;
import collbench.core.result.Sensors;
import collbench.core.result.StallEvent.Step;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** The real recorder of a soak, fed with made-up rounds on a made-up clock. Each host has eight GPUs. */
final class SimulatedSoak {
    private static final long MS = 1_000_000;

    final List<RankInfo> ranks;
    private final List<Workload> points;
    private final ResultRecorder result = new ResultRecorder(Request.NONE, List.of());
    private final SoakRecorder recorder;
    private final List<Delay> delays = new ArrayList<>();
    private long elapsedNs;
    private long laps;

    SimulatedSoak(int rankCount, int pointCount, Duration duration) {
        ranks = IntStream.range(0, rankCount)
                .mapToObj(rank -> new RankInfo(
                        rank,
                        0,
                        rank,
                        "gpu-%05d.hall-2.example.org".formatted(rank / 8),
                        rank % 8,
                        "0000:a" + rank % 8 + ":00",
                        "Test GPU"))
                .toList();
        points = IntStream.rangeClosed(1, pointCount)
                .mapToObj(mib -> new Workload(
                        new AllReduce(), DataType.FLOAT, ReduceOp.SUM, 0, (long) mib << 18, rankCount, false))
                .toList();
        Choice<Collective> allReduce = new Choice<>(List.of(new AllReduce()), true);
        Scope scope = new Scope(
                allReduce,
                new Choice<>(List.of(), true),
                new Choice<>(List.of(), true),
                new Choice<>(List.of(), true),
                OptionalInt.of(0));
        SoakOptions options = new SoakOptions(scope, Optional.empty(), duration, Duration.ofMillis(250));
        result.update(run -> {
            run.ranks = rankCount;
            run.backend = "nccl";
            run.memory = "cuda";
            run.method = MadeUp.night(0, _ -> 1).method;
            run.devices.addAll(ranks);
        });
        RunResult begun = result.snapshot();
        recorder = new SoakRecorder(options, points, begun, Instant.parse(begun.startTime()), result, result::update);
    }

    /** A delay of one worker in this turn's batches, or {@code step} steps of 400 ms later. All times are in milliseconds. */
    SimulatedSoak delay(int worker, int step, long excess, long frozen, long jvm, long waited) {
        delays.add(new Delay(
                worker,
                laps + step,
                0,
                Step.BATCH,
                elapsedNs + step * 400L * MS,
                excess * MS,
                frozen * MS,
                jvm * MS,
                waited * MS));
        return this;
    }

    /** A round of each point, which take {@code factor} times their usual time, and ten steps in all; then a sample. */
    SimulatedSoak turn(Duration length, double factor, List<Reading> readings) {
        for (int index = 0; index < points.size(); index++) {
            long bytes = points.get(index).bytes();
            Point point = MadeUp.point("all_reduce", bytes, factor * (20 + (double) bytes / 32_570));
            recorder.add(index, point);
        }
        elapsedNs += length.toNanos();
        laps += 10;
        List<Delay> ended = delays.stream().filter(delay -> delay.lap() < laps).toList();
        delays.removeIf(delay -> delay.lap() < laps);
        recorder.sampled(points.size() - 1, elapsedNs, 0, laps, ended, readings);
        return this;
    }

    SimulatedSoak turn() {
        return turn(Duration.ofSeconds(1), 1, List.of());
    }

    Reading gpu(int rank, Sensors sensors) {
        return new Reading(ranks.get(rank).host(), ranks.get(rank).busId(), true, true, sensors);
    }

    RunResult soFar() {
        return result.snapshot();
    }

    RunResult finish() {
        recorder.finish();
        result.finish(Optional.empty());
        return result.snapshot();
    }
}
