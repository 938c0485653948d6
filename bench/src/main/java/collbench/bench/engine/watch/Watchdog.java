package collbench.bench.engine.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import collbench.bench.engine.watch.Message.Kind;
import collbench.bench.text.Words;
import collbench.core.BenchException;
import collbench.core.ExitStatus;
import collbench.core.backend.Job;
import collbench.core.host.Libc;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Ends a job that makes no progress or has failed somewhere, and names the rank. Each process has one, on a thread that
 * wakes four times a second and, after a greeting, sends nothing while all is well.
 *
 * <p>The first process's watchdog speaks for the job: when its own workers stand still, it asks the others where theirs
 * are. Another speaks only if the first does not answer.
 */
public final class Watchdog {
    private static final long SECOND_NS = 1_000_000_000;
    private static final long WAKE_MS = 250;
    private static final long ANSWER_WITHIN_NS = SECOND_NS;
    private static final long AGREE_WITHIN_NS = 5 * SECOND_NS;
    private static final long ABORT_WITHIN_NS = SECOND_NS / 2;
    private static final int MOST_GREETINGS = 20;

    /**
     * What the process that ends the job does first.
     *
     * @param say tells the user and saves the result; the job is ended right after
     * @param likelyTime how long that should take, going by the run's earlier saves
     */
    public record LastWords(Consumer<BenchException> say, Supplier<Duration> likelyTime) {
        /** Leaves room for a save that is under way, and for a result that has grown. */
        private long limitNs() {
            return Math.min(3 * SECOND_NS + 3 * likelyTime.get().toNanos(), 60 * SECOND_NS);
        }
    }

    private record Heard(Message message, long atNs) {}

    private final int ranksPerThread;
    private final Timeouts timeouts;
    private final JvmSignals signals;
    private final LastWords lastWords;
    private final IntConsumer halt;
    private final String host = Libc.hostname();
    private final List<Progress> workers;
    private final Thread thread = Thread.ofPlatform().daemon().name("watchdog").unstarted(this::watch);
    private final AtomicReference<@Nullable BenchException> failure = new AtomicReference<>();
    private volatile IntConsumer abort;
    private volatile Optional<SideChannel> channel = Optional.empty();
    private volatile List<String> hosts = List.of();
    private volatile int process;
    private volatile int processes;
    private volatile boolean stopped;
    private volatile boolean ending;

    // The rest belongs to the watchdog's thread. Its clock stands still while the process is suspended.
    private final Map<Integer, Heard> heard = new HashMap<>();
    private long clockNs;
    private long activeAtNs;
    private long activity;
    private long askingSinceNs = -1;
    private long nextRoundNs;
    private int greetings;

    /**
     * @param process and {@code processes} as the launcher has them, until {@link #identify}
     * @param halt ends this process at once, with an exit code
     */
    public Watchdog(
            int process,
            int processes,
            int threads,
            int ranksPerThread,
            Timeouts timeouts,
            JvmSignals signals,
            LastWords lastWords,
            IntConsumer halt) {
        this.halt = halt;
        this.abort = halt;
        this.ranksPerThread = ranksPerThread;
        this.timeouts = timeouts;
        this.signals = signals;
        this.lastWords = lastWords;
        this.workers = Stream.generate(() -> new Progress("")).limit(threads).toList();
        identify(process, processes);
    }

    /** Does what is slow about opening the first socket. */
    public static void preload() {
        SideChannel.preload();
    }

    /** Gives this process its place in the job. */
    public void identify(int member, int size) {
        process = member;
        processes = size;
        for (int worker = 0; worker < workers.size(); worker++) {
            workers.get(worker)
                    .rename(Stall.who((member * workers.size() + worker) * ranksPerThread, ranksPerThread, host));
        }
    }

    public boolean isFirst() {
        return process == 0;
    }

    /** Ending a job makes the launcher signal its ranks. That signal must not replace the cause, or its exit code. */
    public void awaitHaltIfEnding() {
        while (ending) {
            LockSupport.park();
        }
    }

    public Progress progress(int worker) {
        return workers.get(worker);
    }

    public void start() {
        thread.start();
    }

    /** For a process that goes on after its job has ended. */
    public void stop() {
        stopped = true;
        // A JVM that exits waits for any thread that is still in a system call.
        channel.ifPresent(SideChannel::wake);
    }

    /** How to end every process of the job, with an exit code. */
    public void abortWith(IntConsumer way) {
        abort = way;
    }

    /** Lets the watchdogs of the job find each other. Every process calls it together. */
    public void connect(Job job) {
        String all = job.gather(host.getBytes(UTF_8)).stream()
                .map(name -> new String(name, UTF_8))
                .collect(Collectors.joining("\n"));
        hosts = new String(job.broadcast(all.getBytes(UTF_8)), UTF_8).lines().toList();
        if (job.size() > 1) {
            channel = SideChannel.open(job);
            LockSupport.unpark(thread);
        }
    }

    /** Ends the job for a failure that the other ranks cannot know of. It never returns; the type lets callers throw it. */
    public Error fail(BenchException cause) {
        String who = process == 0 && hosts.size() <= 1
                ? ""
                : Stall.who(process * workers.size() * ranksPerThread, workers.size() * ranksPerThread, host) + ": ";
        failure.compareAndSet(null, new BenchException(cause.status(), who + cause.getMessage()));
        while (true) {
            LockSupport.park();
        }
    }

    private void watch() {
        long lastNs = System.nanoTime();
        while (!stopped) {
            channel.ifPresentOrElse(open -> open.await(WAKE_MS), () -> LockSupport.parkNanos(WAKE_MS * 1_000_000));
            signals.reclaim();
            long nowNs = System.nanoTime();
            clockNs += Math.min(nowNs - lastNs, SECOND_NS);
            lastNs = nowNs;
            long seen = 0;
            for (Progress worker : workers) {
                seen += worker.activity();
            }
            if (seen != activity) {
                activity = seen;
                activeAtNs = clockNs;
            }
            receive();
            if (clockNs >= nextRoundNs) {
                nextRoundNs = clockNs + WAKE_MS * 1_000_000 / 2;
                decide();
            }
        }
    }

    private void decide() {
        BenchException known = failure.get();
        if (known == null && idleNs() > AGREE_WITHIN_NS) {
            known = workers.stream()
                    .flatMap(worker -> worker
                            .pendingFailure()
                            .map(e -> new BenchException(e.status(), worker.who() + ": " + e.getMessage()))
                            .stream())
                    .findFirst()
                    .orElse(null);
        }
        if (known == null && idleNs() < timeoutNs() / 2) {
            askingSinceNs = -1;
            if (process != 0 && channel.isPresent() && !heard.containsKey(0) && greetings++ < MOST_GREETINGS) {
                send(0, Kind.REPORT);
            }
            return;
        }
        askingSinceNs = askingSinceNs < 0 ? clockNs : askingSinceNs;
        if (process == 0) {
            decideForTheJob(known);
        } else {
            decideIfTheFirstCannot(known);
        }
    }

    private void decideForTheJob(@Nullable BenchException known) {
        if (known != null) {
            end(known);
        }
        for (int other = 1; other < hosts.size(); other++) {
            send(other, Kind.ASK);
            // Thousands of answers would overflow the socket's buffer.
            receive();
        }
        Map<Integer, List<Position>> answers = new HashMap<>(Map.of(0, positions()));
        long jobIdleNs = idleNs();
        for (Heard answer : heard.values()) {
            if (clockNs - answer.atNs <= ANSWER_WITHIN_NS) {
                answers.put(answer.message.process(), answer.message.positions());
                jobIdleNs = Math.min(jobIdleNs, answer.message.idleNs() + clockNs - answer.atNs);
            }
        }
        if (jobIdleNs >= timeoutNs() && clockNs - askingSinceNs > ANSWER_WITHIN_NS) {
            end(timeout(answers));
        }
    }

    /** The second process has a head start, so that the rest need not all say the same. */
    private void decideIfTheFirstCannot(@Nullable BenchException known) {
        Heard first = heard.get(0);
        long graceNs = process == 1 && first != null ? 3 * SECOND_NS / 2 : 5 * SECOND_NS / 2;
        if (known != null) {
            channel.ifPresent(open -> open.send(0, message(Kind.FAILED, known.status(), known.getMessage())));
            if (clockNs - askingSinceNs > graceNs + SECOND_NS) {
                end(known);
            }
            return;
        }
        long silenceNs = first == null ? clockNs : clockNs - first.atNs;
        if (silenceNs > ANSWER_WITHIN_NS / 2) {
            send(0, Kind.REPORT);
        }
        if (idleNs() - graceNs >= timeoutNs() && silenceNs > graceNs) {
            end(timeout(Map.of(process, positions())));
        }
    }

    private void receive() {
        for (Optional<Message> next = channel.flatMap(SideChannel::poll);
                next.isPresent();
                next = channel.flatMap(SideChannel::poll)) {
            Message message = next.get();
            heard.put(message.process(), new Heard(message, clockNs));
            switch (message.kind()) {
                case ASK -> send(0, Kind.REPORT);
                case REPORT -> send(message.process(), Kind.HEARD);
                case FAILED -> end(new BenchException(message.status(), message.text()));
                case END -> follow(message.status());
                case SAVING -> askingSinceNs = clockNs;
                case HEARD -> {}
            }
        }
    }

    private BenchException timeout(Map<Integer, List<Position>> answers) {
        Stall stall = new Stall(hosts, ranksPerThread, workers.size(), answers, heard.keySet());
        return new BenchException(
                ExitStatus.TIMEOUT,
                "timeout: no progress for " + Words.plain((double) timeoutNs() / SECOND_NS) + " s while "
                        + positions().getFirst().phase() + "; " + stall.blame()
                        + (isConnecting() ? "; if the start is only slow, raise --startup-timeout" : ""));
    }

    /** Each step may hang, on a dead file system or in a wedged library, so a timer stands behind each. */
    private void end(BenchException cause) {
        ending = true;
        int code = cause.status().code();
        long deadlineNs = System.nanoTime() + lastWords.limitNs();
        Thread saving = Thread.ofPlatform().daemon().start(() -> lastWords.say().accept(cause));
        while (!endsWithin(WAKE_MS * 1_000_000, saving) && System.nanoTime() - deadlineNs < 0) {
            // They would take this process for dead, and end the job themselves.
            tellTheOthers(Kind.SAVING, cause.status());
        }
        tellTheOthers(Kind.END, cause.status());
        // Only the launcher can end a rank that is stopped.
        runForAtMost(ABORT_WITHIN_NS, () -> abort.accept(code));
        halt.accept(code);
    }

    /** The abort goes first: if a rank exits before it, Hydra kills the rest and mixes their signal into the exit code. */
    private void follow(ExitStatus status) {
        ending = true;
        runForAtMost(ABORT_WITHIN_NS, this::awaitHaltIfEnding);
        halt.accept(status.code());
    }

    private static void runForAtMost(long nanoseconds, Runnable step) {
        endsWithin(nanoseconds, Thread.ofPlatform().daemon().start(step));
    }

    private static boolean endsWithin(long nanoseconds, Thread step) {
        try {
            return step.join(Duration.ofNanos(nanoseconds));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return true;
        }
    }

    private void tellTheOthers(Kind kind, ExitStatus status) {
        Message message = message(kind, status, "");
        channel.ifPresent(open ->
                IntStream.range(0, hosts.size()).filter(to -> to != process).forEach(to -> open.send(to, message)));
    }

    private void send(int to, Kind kind) {
        channel.ifPresent(open -> open.send(to, message(kind, ExitStatus.OK, "")));
    }

    private Message message(Kind kind, ExitStatus status, String text) {
        return new Message(kind, process, idleNs(), positions(), status, text);
    }

    private List<Position> positions() {
        return workers.stream().map(Progress::position).toList();
    }

    private long idleNs() {
        return clockNs - activeAtNs;
    }

    private long timeoutNs() {
        return isConnecting()
                ? timeouts.startUpNs((long) processes * workers.size() * ranksPerThread)
                : timeouts.measuringNs(workers.getFirst().expectedBatchNs());
    }

    private boolean isConnecting() {
        return workers.getFirst().isConnecting();
    }
}
