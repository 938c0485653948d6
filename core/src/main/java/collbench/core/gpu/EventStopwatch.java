package collbench.core.gpu;

import collbench.core.backend.Communicator;
import collbench.core.backend.Stopwatch;
import java.util.Arrays;

/** Times work on each member's stream by the device's own clock. */
final class EventStopwatch implements Stopwatch, AutoCloseable {
    private final Communicator communicator;
    private final GpuMemory[] gpus;
    private final long[] starts;
    private final long[] stops;

    EventStopwatch(Communicator communicator, GpuMemory[] gpus) {
        this.communicator = communicator;
        this.gpus = gpus;
        this.starts = createEvents();
        this.stops = createEvents();
    }

    @Override
    public void start() {
        recordAll(starts);
    }

    @Override
    public void stop() {
        recordAll(stops);
        communicator.await();
    }

    @Override
    public long elapsedNs(int local) {
        return Math.round(gpus[local].gpu().elapsedMs(starts[local], stops[local]) * 1e6);
    }

    @Override
    public void close() {
        for (int local = 0; local < gpus.length; local++) {
            gpus[local].gpu().destroyEvent(starts[local]);
            gpus[local].gpu().destroyEvent(stops[local]);
        }
    }

    private long[] createEvents() {
        return Arrays.stream(gpus).mapToLong(gpu -> gpu.gpu().createEvent()).toArray();
    }

    private void recordAll(long[] events) {
        for (int local = 0; local < gpus.length; local++) {
            gpus[local].gpu().recordEvent(events[local], gpus[local].stream());
        }
    }
}
