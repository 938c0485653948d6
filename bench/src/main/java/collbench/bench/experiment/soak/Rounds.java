package collbench.bench.experiment.soak;

import collbench.bench.engine.Records;
import collbench.bench.engine.RunListener;
import collbench.bench.engine.Session;
import collbench.bench.engine.measure.Buffers;
import collbench.bench.engine.measure.Meter;
import collbench.bench.engine.timing.BatchPass.Limits;
import collbench.bench.experiment.soak.SensorReader.Reading;
import collbench.core.backend.Job;
import collbench.core.collective.Workload;
import collbench.core.result.Point;
import collbench.core.result.StallEvent.Step;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** One worker's part in a soak. In a round, one point is timed and validated. Between rounds, the sensors are read. */
final class Rounds {
    static final long BATCHES_NS = 200_000_000;
    private static final Limits BATCHES = new Limits(1, 10_000, BATCHES_NS, false);

    private static final long SECOND_NS = 1_000_000_000;
    /** Sampling may take a twentieth of the time, as long as the result stays fresh. */
    private static final int RUN_TIME_PER_SAMPLE_TIME = 20;

    private static final long LONGEST_SAMPLE_PAUSE_NS = 15 * SECOND_NS;

    private static final int CLOCKS_AGREE_TO_ONE_IN = 1000;

    /** @param warmUp its measurement before the soak */
    record Load(Workload work, Meter meter, Buffers buffers, Point warmUp) {}

    private final long durationNs;
    private final List<Load> loads;
    private final Session session;
    private final Job job;
    private final Laps laps;
    private final SensorReader sensors;
    private final Optional<SoakRecorder> recorder;
    private final long startNs = System.nanoTime();
    /** On the clock of the worker that leads, so that all stop together and the hosts' clocks need not agree. */
    private long elapsedNs;
    /** This worker's own clock at that moment. */
    private long agreedAtNs = startNs;
    /** From this worker's clock to the elapsed time. */
    private long offsetNs = -startNs;

    private long sampleAtNs;

    Rounds(
            SoakOptions options,
            List<Load> loads,
            Session session,
            Job job,
            Laps laps,
            SensorReader sensors,
            RunListener listener) {
        this.durationNs = options.duration().toNanos();
        this.loads = loads;
        this.session = session;
        this.job = job;
        this.laps = laps;
        this.sensors = sensors;
        Instant start = Instant.now();
        List<Workload> points = loads.stream().map(Load::work).toList();
        this.recorder = session.leads()
                ? Optional.of(new SoakRecorder(options, points, session.result(), start, listener, session::record))
                : Optional.empty();
    }

    /** Until the time is up and each point has had a round, or until data is wrong. */
    void run() {
        int index = 0;
        endSampling(index);
        for (long round = 0; ; round++) {
            index = (int) (round % loads.size());
            boolean right = measure(index);
            boolean due = agreeOnTime(index);
            if (!right || (elapsedNs >= durationNs && round >= loads.size() - 1)) {
                break;
            }
            if (due) {
                sample(index, laps.count());
            }
        }
        sample(index, Long.MAX_VALUE);
        recorder.ifPresent(SoakRecorder::finish);
    }

    /** Returns whether the data was right, which all workers know. */
    private boolean measure(int index) {
        Load load = loads.get(index);
        Point point = load.warmUp.firstWrong() != null
                ? load.warmUp
                : load.meter.measure(load.work, BATCHES, step -> laps.ended(index, step));
        recorder.ifPresent(lead -> lead.add(index, point));
        return point.firstWrong() == null;
    }

    /** Returns whether it is time to sample. A delay makes it so, to have readings beside the stall. */
    private boolean agreeOnTime(int index) {
        long ownNs = System.nanoTime() - startNs;
        boolean due = laps.hasDelays()
                || recorder.filter(lead -> ownNs >= sampleAtNs || lead.wantsSample(index, ownNs))
                        .isPresent();
        long[] agreed = {recorder.isPresent() ? ownNs : 0, due ? 1 : 0};
        job.allReduce(agreed, Job.Fold.MAX);
        elapsedNs = agreed[0];
        long nowNs = System.nanoTime();
        // A worker that is held up in the exchange makes the offset seem smaller, so it may fall only as clocks drift.
        offsetNs = Math.max(elapsedNs - nowNs, offsetNs - (nowNs - agreedAtNs) / CLOCKS_AGREE_TO_ONE_IN);
        agreedAtNs = nowNs;
        laps.ended(index, Step.VALIDATING);
        return agreed[1] == 1;
    }

    private void sample(int index, long endedLaps) {
        session.progress().phase("reading the sensors");
        List<Reading> readings = Records.gatherAll(job, sensors.read());
        List<Delay> delays = Records.gatherAll(job, laps.take(offsetNs));
        session.progress().phase("saving the result");
        recorder.ifPresent(lead -> lead.sampled(index, elapsedNs, laps.samplingNs(), endedLaps, delays, readings));
        long costNs = System.nanoTime() - agreedAtNs;
        sampleAtNs = elapsedNs + Math.clamp(RUN_TIME_PER_SAMPLE_TIME * costNs, SECOND_NS, LONGEST_SAMPLE_PAUSE_NS);
        endSampling(index);
    }

    /** The barrier keeps the wait for a slow save out of the next step. */
    private void endSampling(int index) {
        job.barrier();
        laps.ended(index, Step.SAMPLING);
    }
}
