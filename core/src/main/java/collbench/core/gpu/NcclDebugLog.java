package collbench.core.gpu;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import collbench.core.BenchException;
import collbench.core.host.Libc;
import collbench.core.result.LibraryChoice;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Listens to NCCL's log, the only place where it tells which network and algorithm it chose. NCCL writes into a pipe,
 * and a thread passes on the messages that the user's own {@code NCCL_DEBUG} asks for, to where they would have gone.
 */
final class NcclDebugLog {
    private static final int O_CLOEXEC = 0x80000;
    private static final String MARK = "collbench has read this far";
    private static final String INFO = " NCCL INFO ";
    private static final String FATAL = "[FATAL ERROR]: ";
    private static final Set<String> TALKATIVE = Set.of("INFO", "ABORT", "TRACE");
    private static final String DEFAULT_SUBSYSTEMS = "INIT,BOOTSTRAP,ENV";
    private static final String TUNING = "TUNING";

    private final PrintStream pipe;
    private final Semaphore marksRead = new Semaphore(0);
    private final CompletableFuture<String> networkChosen = new CompletableFuture<>();
    private final Queue<LibraryChoice> choices = new ConcurrentLinkedQueue<>();
    private final boolean talkative;
    private final boolean hasChoices;
    private volatile boolean asksForChoices;
    private volatile String fatalError = "";
    private volatile boolean passesOnVersion;
    private volatile boolean finishing;
    private volatile NcclNetwork network = NcclNetwork.UNKNOWN;

    private NcclDebugLog(PrintStream pipe, boolean talkative, boolean hasChoices) {
        this.talkative = talkative;
        this.hasChoices = hasChoices;
        this.pipe = pipe;
    }

    /** Before NCCL's first message, and once in a process. */
    static NcclDebugLog attach(NcclSettings settings) {
        String level = settings.get("NCCL_DEBUG").toUpperCase(Locale.ROOT);
        boolean talkative = TALKATIVE.contains(level);
        String subsystems = settings.get("NCCL_DEBUG_SUBSYS");
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment ends = arena.allocate(JAVA_INT, 2);
            if ((int) Libc.call("pipe2", ends.address(), O_CLOEXEC) != 0) {
                throw new IOException("no pipe can be made");
            }
            String writeEnd = "/proc/self/fd/" + ends.getAtIndex(JAVA_INT, 1);
            InputStream readEnd = new FileInputStream("/proc/self/fd/" + ends.getAtIndex(JAVA_INT, 0));
            NcclDebugLog log = new NcclDebugLog(
                    new PrintStream(new FileOutputStream(writeEnd), true, ISO_8859_1),
                    talkative,
                    talkative && includes(subsystems, TUNING));
            PrintStream user = destination(level, settings.get("NCCL_DEBUG_FILE"));
            Thread.ofPlatform().daemon().name("nccl-log").start(() -> log.relay(readEnd, level, user));
            Runtime.getRuntime().addShutdownHook(new Thread(log::finish));

            Libc.setenv("NCCL_DEBUG_FILE", writeEnd, true);
            Libc.setenv("NCCL_DEBUG", talkative ? level : "INFO", true);
            if (!talkative || !subsystems.isEmpty()) {
                Libc.setenv("NCCL_DEBUG_SUBSYS", talkative ? with(subsystems, "INIT") : "INIT", true);
            }
            return log;
        } catch (IOException e) {
            throw BenchException.badEnvironment("cannot listen to NCCL's log: " + e.getMessage());
        }
    }

    /** What NCCL has said up to now. */
    NcclNetwork network() {
        catchUp();
        return network;
    }

    /** RCCL's own last word on a failure, which {@code ncclGetLastError} does not have; or else empty. */
    String fatalError() {
        catchUp();
        return fatalError;
    }

    /** Has the library leave out what only collbench asked for. {@code reset} makes it read its variables again. */
    synchronized void quieten(Runnable reset) {
        if (!talkative && !Libc.getenv("NCCL_DEBUG").equals(Optional.of("WARN"))) {
            Libc.setenv("NCCL_DEBUG", "WARN", true);
            reset.run();
        }
    }

    /**
     * Before the library has threads. Adding a variable later could free the table that one of them is reading, which
     * changing one does not.
     */
    void nameSubsystems() {
        Libc.setenv("NCCL_DEBUG_SUBSYS", DEFAULT_SUBSYSTEMS, false);
    }

    /** Whether the user's own settings have the library log what it chooses for each call. */
    boolean hasChoices() {
        return hasChoices;
    }

    /**
     * The first choice that the library tells of during {@code calling}. Unless it {@link #hasChoices}, it logs them for
     * just so long, and the user's log does not get them. {@code reset} makes it read its variables again.
     */
    Optional<LibraryChoice> choiceIn(Runnable calling, Runnable reset) {
        String level = Libc.getenv("NCCL_DEBUG").orElseThrow();
        // Spelt out, since up to version 2.26 a reset without the variable keeps the subsystems that were on.
        String subsystems = Libc.getenv("NCCL_DEBUG_SUBSYS").orElse(DEFAULT_SUBSYSTEMS);
        catchUp();
        choices.clear();
        asksForChoices = true;
        try {
            switchTo(talkative ? level : "INFO", with(subsystems, TUNING), reset);
            calling.run();
        } finally {
            switchTo(level, subsystems, reset);
            catchUp();
            asksForChoices = false;
        }
        return Optional.ofNullable(choices.peek());
    }

    private void switchTo(String level, String subsystems, Runnable reset) {
        if (!hasChoices) {
            Libc.setenv("NCCL_DEBUG", level, true);
            Libc.setenv("NCCL_DEBUG_SUBSYS", subsystems, true);
            reset.run();
        }
    }

    /** Done once NCCL has named its network, which it does before it waits for any other rank. */
    CompletableFuture<String> networkChosen() {
        return networkChosen;
    }

    /** For the process of rank 0. Below the level INFO, NCCL gives its version there alone. */
    void passOnVersion() {
        passesOnVersion = true;
    }

    /** A list of subsystems, or after {@code ^} of those to leave out, changed so that it takes in {@code wanted}. */
    static String with(String subsystems, String wanted) {
        if (!subsystems.startsWith("^")) {
            return subsystems + "," + wanted;
        }
        return names(subsystems).contains("ALL")
                ? wanted
                : names(subsystems).stream()
                        .filter(name -> !name.equals(wanted))
                        .collect(Collectors.joining(",", "^", ""));
    }

    static boolean includes(String subsystems, String wanted) {
        return subsystems.startsWith("^")
                != (names(subsystems).contains(wanted) || names(subsystems).contains("ALL"));
    }

    private static List<String> names(String subsystems) {
        return List.of(
                subsystems.replaceFirst("^\\^", "").toUpperCase(Locale.ROOT).split(","));
    }

    /** The line as NCCL would have written it at the user's level, if it would have. */
    static Optional<String> atLevel(String level, boolean withVersion, String line) {
        if (TALKATIVE.contains(level)) {
            return Optional.of(line);
        }
        int info = line.indexOf(INFO);
        String message = info < 0 ? line : line.substring(info + INFO.length());
        boolean version = message.matches("(NCCL|RCCL|HIP|ROCm) (git )?version\\W.*|(Hostname|Librccl path) +: .*");
        boolean wanted = version ? withVersion && level.matches("VERSION|WARN") : info < 0 && level.equals("WARN");
        return wanted ? Optional.of(message) : Optional.empty();
    }

    /** As in NCCL, the file counts from the level WARN on, and one that cannot be written means standard output. */
    private static PrintStream destination(String level, String file) {
        if (!file.isEmpty() && (level.equals("WARN") || TALKATIVE.contains(level))) {
            String host = Libc.hostname().split("\\.", 2)[0];
            String pid = Long.toString(ProcessHandle.current().pid());
            String path = Stream.of(file.split("%%", -1))
                    .map(part -> part.replace("%h", host).replace("%p", pid))
                    .collect(Collectors.joining("%"));
            try {
                return new PrintStream(new FileOutputStream(path), true, ISO_8859_1);
            } catch (FileNotFoundException e) {
                return destination(level, "");
            }
        }
        return new PrintStream(new FileOutputStream(FileDescriptor.out), true, ISO_8859_1);
    }

    private void relay(InputStream readEnd, String level, PrintStream user) {
        Iterator<String> lines = new BufferedReader(new InputStreamReader(readEnd, ISO_8859_1))
                .lines()
                .iterator();
        boolean done = false;
        while (!done && lines.hasNext()) {
            String line = lines.next();
            if (line.endsWith(MARK)) {
                done = finishing;
                marksRead.release();
            } else if (asksForChoices && NcclChoices.isAbout(line)) {
                NcclChoices.parse(line).ifPresent(choices::add);
                if (hasChoices) {
                    user.print(line + "\n");
                }
            } else {
                network = network.hearing(line);
                fatalError = line.contains(FATAL) ? line.substring(line.indexOf(FATAL) + FATAL.length()) : fatalError;
                if (!network.name().equals(NcclNetwork.UNKNOWN.name())) {
                    networkChosen.complete(network.name());
                }
                atLevel(level, passesOnVersion, line).ifPresent(text -> user.print(text + "\n"));
            }
        }
    }

    /** A JVM that exits waits 300 ms for any thread that is still in a system call. */
    private void finish() {
        finishing = true;
        catchUp();
    }

    private synchronized void catchUp() {
        pipe.print(MARK + "\n");
        try {
            // The limit is for a user's log that nobody reads, which must not keep the process from ending.
            boolean _ = marksRead.tryAcquire(10, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
