package collbench.core.gpu;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import collbench.core.BenchException;
import collbench.core.backend.NativeCall;
import collbench.core.host.Libc;
import collbench.core.host.Unpacking;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;

/** Our tuner plugin, tuner.c, as {@code tune} uses it: to read rules, and to put one set after another in force. */
final class NcclTunerPlugin {
    static final String FILE_NAME = "libnccl-tuner-collbench.so";
    static final int ANY = -1;

    // From tuner.c.
    private static final int FIELDS = 10;
    private static final int PROBLEM_BYTES = 256;

    /** A line of the file. The collective, the algorithm and the protocol are indices into {@link NcclChoices}' lists. */
    record Line(
            int collective,
            long minBytes,
            long maxBytes,
            int algorithm,
            int protocol,
            long channels,
            long nodes,
            long ranks,
            long pipeOps,
            long registered) {}

    /** Rules in the plugin's memory, where they stay for as long as the process lives. */
    static final class Rules {
        private static final int HEAD_BYTES = 2 * Long.BYTES;
        private static final long RULE_BYTES = FIELDS * Long.BYTES;

        private final MemorySegment head;

        private Rules(long address) {
            this.head = Libc.view(address, HEAD_BYTES);
        }

        List<Line> lines() {
            return LongStream.range(0, head.getAtIndex(JAVA_LONG, 0))
                    .mapToObj(i -> Libc.view(head.address() + HEAD_BYTES + i * RULE_BYTES, RULE_BYTES))
                    .map(rule -> rule.toArray(JAVA_LONG))
                    .map(f -> new Line((int) f[0], f[1], f[2], (int) f[3], (int) f[4], f[5], f[6], f[7], f[8], f[9]))
                    .toList();
        }

        /** Whether the library has ever asked about a call, while these were in use, and offered what none of them had. */
        boolean missed() {
            return head.getAtIndex(JAVA_LONG, 1) != 0;
        }
    }

    private final SharedLibrary library;
    private final byte[] bytes;
    private final MemorySegment trial;
    private final Map<String, Rules> parsed = new ConcurrentHashMap<>();

    private NcclTunerPlugin(Path file) {
        try {
            this.bytes = Files.readAllBytes(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        this.library = SharedLibrary.open("the tuner plugin does not load", List.of(file.toString()));
        this.trial = variable("collbench_tuner_trial", Long.BYTES);
    }

    static NcclTunerPlugin load() {
        return Unpacking.fromJar(NcclTunerPlugin.class, FILE_NAME, NcclTunerPlugin::new);
    }

    /** Makes it the library's tuner, with no rules. Before the first communicator: the library looks only once. */
    static NcclTunerPlugin install() {
        NcclTunerPlugin plugin = load();
        plugin.use(plugin.parse(""));
        // The file is gone, but the loader knows by its name what it has loaded.
        Libc.setenv("NCCL_TUNER_PLUGIN", plugin.library.name(), true);
        return plugin;
    }

    /**
     * All threads get the same rules for one text, and so the same answer from {@link Rules#missed}.
     *
     * @throws BenchException with the line and the cause
     */
    Rules parse(String text) {
        return parsed.computeIfAbsent(text, this::parseAnew);
    }

    private Rules parseAnew(String text) {
        if (text.indexOf('\0') >= 0) {
            throw BenchException.badInput("it is not plain text (save it as UTF-8)");
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment problem = arena.allocate(PROBLEM_BYTES);
            long address = new NativeCall(
                            library.find("collbench_tuner_parse").orElseThrow(),
                            arena.allocateFrom(text).address(),
                            problem.address())
                    .invokeWide(0);
            if (address == 0) {
                throw BenchException.badInput(problem.getString(0));
            }
            return new Rules(address);
        }
    }

    /** For all communicators of the process, from their next call on. This is the timed path. */
    void use(Rules rules) {
        trial.set(JAVA_LONG, 0, rules.head.address());
    }

    /** Of the latest communicator, by the library's count; 0 if the library has not started the plugin. */
    int nodes() {
        return variable("collbench_tuner_nodes", Integer.BYTES).get(JAVA_INT, 0);
    }

    /** Jobs may be running on an earlier copy, and would crash if it were overwritten. So it is replaced. */
    void copyTo(Path file) {
        Path part = file.resolveSibling(
                "." + FILE_NAME + "." + ProcessHandle.current().pid());
        try {
            if (!Files.exists(file) || !Arrays.equals(bytes, Files.readAllBytes(file))) {
                try {
                    Files.move(Files.write(part, bytes), file, StandardCopyOption.ATOMIC_MOVE);
                } finally {
                    Files.deleteIfExists(part);
                }
            }
        } catch (IOException e) {
            throw BenchException.badEnvironment(
                    "cannot write the tuner plugin " + file + " (" + e + "); keep the rules in a folder of your own");
        }
    }

    private MemorySegment variable(String name, int size) {
        return Libc.view(library.find(name).orElseThrow().address(), size);
    }
}
