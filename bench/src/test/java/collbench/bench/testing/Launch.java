package collbench.bench.testing;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Starts the built jar as a user would: alone, or under the mpirun on the PATH. All traffic stays on loopback. */
public final class Launch {
    /** Set {@code -Dcollbench.jar} to test a jar that was built elsewhere. */
    public static final Path JAR =
            Path.of(System.getProperty("collbench.jar", "target/bench.jar")).toAbsolutePath();

    /** The tag of tests that neither look at times nor at what else runs, and so run two at once. */
    public static final String SHARES_THE_MACHINE = "shares-the-machine";

    public static final String JAVA = System.getProperty("java.home") + "/bin/java";

    private final List<String> arguments;
    private final List<String> launcher = new ArrayList<>();
    private final List<String> prefix = new ArrayList<>();
    private final Map<String, String> environment = new HashMap<>();
    private final List<String> javaFlags = new ArrayList<>();
    private List<String> program = List.of("-jar", JAR.toString());
    private String java = JAVA;
    private boolean usualJvm = true;
    private Duration limit = Duration.ofMinutes(3);

    private Launch(List<String> arguments) {
        this.arguments = arguments;
    }

    /** {@code words} are split at spaces; {@code more}, such as paths, are taken whole. */
    public static Launch bench(String words, Object... more) {
        return new Launch(Stream.concat(
                        Arrays.stream(words.split(" ")).filter(word -> !word.isEmpty()),
                        Arrays.stream(more).map(Object::toString))
                .toList());
    }

    /** Under mpirun, which also gets {@code flags}. */
    public Launch ranks(int ranks, String... flags) {
        launcher.addAll(List.of("mpirun", "--oversubscribe", "--bind-to", "none", "-np", Integer.toString(ranks)));
        launcher.addAll(List.of(flags));
        return this;
    }

    /** Words in front of everything, such as another launcher. */
    public Launch under(String... words) {
        launcher.addAll(0, List.of(words));
        return this;
    }

    /** Words in front of each rank's {@code java}, such as a wrapper that gives each its own environment. */
    public Launch wrapped(String... words) {
        prefix.addAll(List.of(words));
        return this;
    }

    public Launch env(String name, Object value) {
        environment.put(name, value.toString());
        return this;
    }

    /** At the front of LD_LIBRARY_PATH. */
    public Launch libraryFolder(Path folder) {
        String rest = environment.getOrDefault("LD_LIBRARY_PATH", System.getenv("LD_LIBRARY_PATH"));
        return env("LD_LIBRARY_PATH", rest == null ? folder : folder + ":" + rest);
    }

    /** Runs a line of shell in each process before its {@code java}, with its rank under Open MPI in {@code $rank}. */
    public Launch inEachRank(String shell) {
        return wrapped("sh", "-c", "rank=$OMPI_COMM_WORLD_RANK; " + shell + "; exec \"$@\"", "-");
    }

    /** On the hosts node1 to node4, which are network namespaces. */
    public Launch onFourHosts() {
        return onRack("");
    }

    /**
     * On hosts that are network namespaces, with the options of {@code scripts/benchmarks/rack}, such as "--rate 200mbit
     * --uplink 50mbit --write-topology". They are split as in {@link #bench}.
     */
    public Launch onRack(String options, Object... more) {
        Programs.require("tc");
        Programs.requireNamespaces();
        return under(
                bench("../scripts/benchmarks/rack " + options, more).arguments.toArray(String[]::new));
    }

    public Launch java(String executable) {
        java = executable;
        usualJvm = false;
        return this;
    }

    /** Without {@link QuickStart}, for a test of the JVM itself or of accuracy. */
    public Launch asUsersDo() {
        return java(JAVA);
    }

    public Launch javaFlag(String flag) {
        javaFlags.add(flag);
        return this;
    }

    public Launch limit(Duration time) {
        limit = time;
        return this;
    }

    /** Another program, such as a script that starts the jar, in place of {@code java -jar bench.jar}. */
    public Launch program(Object executable, Object... firstArguments) {
        java(executable.toString());
        program = Arrays.stream(firstArguments).map(Object::toString).toList();
        return this;
    }

    /** With the test classes beside the jar, so that backends such as {@link FaultyBackend} can be named. */
    public Launch withTestClasses() {
        program = List.of("-cp", classPath(), "collbench.launcher.Launcher");
        return this;
    }

    /** A main class of the tests in place of the jar's. */
    public Launch main(Class<?> main) {
        program = List.of(
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                classPath(),
                main.getName());
        return this;
    }

    public Outcome run() {
        // mpirun waits for seconds after any status but 0. Only a fault injected into one rank needs that time.
        if (!program.contains("-cp")) {
            environment.putIfAbsent("OMPI_MCA_odls_base_sigkill_timeout", "0");
        }
        return start().await();
    }

    public Running start() {
        try {
            // A test that chooses the JVM, or other flags than properties, gets just what it chose.
            List<String> quick = usualJvm && javaFlags.stream().allMatch(flag -> flag.startsWith("-D"))
                    ? QuickStart.FLAGS
                    : List.of();
            List<String> command = Stream.of(launcher, prefix, List.of(java), quick, javaFlags, program, arguments)
                    .flatMap(List::stream)
                    .toList();
            Path out = Files.createTempFile("collbench", ".out");
            Path err = Files.createTempFile("collbench", ".err");
            ProcessBuilder builder = new ProcessBuilder(command)
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .redirectInput(new File("/dev/null"));
            for (String name : List.of(
                    "UCX_NET_DEVICES",
                    "NCCL_SOCKET_IFNAME",
                    "OMPI_MCA_btl_tcp_if_include",
                    "OMPI_MCA_oob_tcp_if_include")) {
                builder.environment().put(name, "lo");
            }
            // Tests start more ranks than there are cores, and often as root.
            for (String name : List.of(
                    "OMPI_MCA_mpi_yield_when_idle", "OMPI_ALLOW_RUN_AS_ROOT", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM")) {
                builder.environment().put(name, "1");
            }
            builder.environment().putAll(environment);
            return new Running(builder.start(), out, err, limit);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String classPath() {
        return JAR + ":"
                + Launch.class
                        .getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .getPath();
    }
}
