package collbench.bench.engine;

import collbench.bench.engine.watch.Progress;
import collbench.bench.engine.watch.WatchedJob;
import collbench.core.backend.Communicator;
import collbench.core.backend.Job;
import collbench.core.backend.Memory;
import collbench.core.result.RunResult;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * The started job, as one worker thread sees it. It makes groups, and gathers typed records. Every worker calls the
 * methods that communicate together.
 */
public final class Session {
    private final Selection selection;
    private final ResultRecorder recorder;
    private final Job team;
    private final Job job;
    private final Progress progress;
    private final List<Memory> memories;
    private final boolean firstOfHost;
    private final int deviceSharers;
    private final RankGroup world;
    private final long setUpBytes;

    /**
     * Opens this thread's devices, and connects the library.
     *
     * @param team the worker threads of all processes
     * @param colour under {@code NCCL_TESTS_SPLIT}
     */
    public Session(
            Request request,
            Selection selection,
            Job team,
            OptionalInt colour,
            Progress progress,
            ResultRecorder recorder) {
        this.selection = selection;
        this.recorder = recorder;
        this.team = team;
        this.job = new WatchedJob(team, progress);
        this.progress = progress;
        progress.phase("opening devices");
        Job node = job.node();
        int ranks = request.gpusPerThread().orElse(1);
        this.memories = Refusal.agree(
                job,
                progress,
                () -> IntStream.range(0, ranks)
                        .mapToObj(local -> selection.memory().open(node.member() * ranks + local, selection.options()))
                        .toList());
        this.firstOfHost = node.member() == 0;
        this.deviceSharers = deviceSharers(node, memories);
        node.free();
        long freeBytes = memories.getFirst().freeBytes();
        this.world = connect(job, colour.isPresent() ? progress.waitingFor(() -> team.split(colour.getAsInt())) : team);
        this.setUpBytes = freeBytes - memories.getFirst().freeBytes();
    }

    /** All ranks; or under {@code NCCL_TESTS_SPLIT} this thread's share, in step with the others. The session closes it. */
    public RankGroup world() {
        return world;
    }

    /** A new group of the processes that give the same colour, with its own communicator and barrier. Close it. */
    public RankGroup split(int colour) {
        Job peers = progress.waitingFor(() -> team.split(colour));
        return connect(new WatchedJob(peers, progress), peers);
    }

    /** The worker threads of all processes. */
    public Job job() {
        return job;
    }

    /** Whether this is the one thread of the job that is listened to. */
    public boolean leads() {
        return job.member() == 0;
    }

    /** Gives the worker that leads the records of all, in their order, and the others an empty list. */
    public <T extends Record> List<T> gather(List<T> mine) {
        return Records.gatherAll(job, mine);
    }

    /** Gives everybody the record of the worker that leads. */
    public <T extends Record> T broadcast(T mine) {
        return Records.broadcast(job, mine);
    }

    /** Adds to the result, on the worker that leads. Points, warnings and findings go through the listener instead. */
    public void record(Consumer<RunResult.Builder> change) {
        if (leads()) {
            recorder.update(change);
        }
    }

    /** The result so far, which only the worker that leads has. */
    public RunResult result() {
        return recorder.snapshot();
    }

    public Selection selection() {
        return selection;
    }

    public Progress progress() {
        return progress;
    }

    /** True on one worker of each host. */
    public boolean firstOfHost() {
        return firstOfHost;
    }

    /** The most ranks that use any one of this thread's devices. */
    public int deviceSharers() {
        return deviceSharers;
    }

    /** What the library took of a device's memory when it connected. */
    public long setUpBytes() {
        return setUpBytes;
    }

    public void close() {
        progress.phase("closing " + selection.backend().label());
        world.close();
        progress.beginWaiting();
        memories.forEach(Memory::close);
        progress.endWaiting();
    }

    private RankGroup connect(Job inStep, Job peers) {
        boolean wasConnecting = progress.isConnecting();
        progress.connecting(true);
        progress.phase("connecting " + selection.backend().label());
        Communicator communicator = Refusal.agree(
                job,
                progress,
                () -> progress.waitingFor(() -> selection.backend().connect(peers, memories, selection.options())));
        progress.connecting(wasConnecting);
        return new RankGroup(
                inStep, peers, communicator, job.member() * memories.size(), progress, inStep.size() == job.size());
    }

    private static int deviceSharers(Job node, List<Memory> memories) {
        List<Long> mine = memories.stream()
                .map(memory -> (long) memory.device().busId().hashCode())
                .toList();
        List<Long> all = mine.stream()
                .flatMap(device -> Arrays.stream(node.allGather(device)).boxed())
                .toList();
        return mine.stream()
                .mapToInt(device -> Collections.frequency(all, device))
                .max()
                .orElseThrow();
    }
}
