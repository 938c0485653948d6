package collbench.launcher;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Looks for an installed Java that is new enough. */
final class JavaFinder {
    static final String PLACES =
            "JAVA_HOME, the PATH, CONDA_PREFIX, /usr/lib/jvm, /usr/java, /opt, ~/.sdkman or ~/.jdks";

    private JavaFinder() {}

    static Optional<File> find() throws IOException {
        for (File home : homes()) {
            File java = new File(home, "bin/java");
            File release = new File(home, "release");
            if (java.canExecute() && release.canRead()) {
                for (String line : Files.readAllLines(release.toPath())) {
                    if (line.startsWith("JAVA_VERSION=") && majorVersion(line) >= Launcher.NEEDED_VERSION) {
                        return Optional.of(java);
                    }
                }
            }
        }
        return Optional.empty();
    }

    /** The first number in the text; Java 8 calls itself 1. */
    static int majorVersion(String text) {
        return Integer.parseInt("0" + text.replaceFirst("^\\D*(\\d*).*", "$1"));
    }

    private static List<File> homes() throws IOException {
        List<File> homes = new ArrayList<>();
        homes.add(new File(variable("JAVA_HOME")));
        for (String folder : variable("PATH").split(":", -1)) {
            homes.add(new File(new File(folder, "java").getCanonicalFile().getParent(), ".."));
        }
        homes.add(new File(variable("CONDA_PREFIX"), "lib/jvm"));
        // Where the set-up script puts one, seen from bench/target/bench.jar.
        File jar = new File(System.getProperty("java.class.path").split(":", -1)[0]).getAbsoluteFile();
        homes.add(new File(jar.getParent(), "../../.deps/jdk/lib/jvm"));
        String user = System.getProperty("user.home");
        for (String folder : Arrays.asList(
                "/usr/lib/jvm", "/usr/java", "/opt", "/opt/java", user + "/.sdkman/candidates/java", user + "/.jdks")) {
            File[] installed = new File(folder).listFiles();
            if (installed != null) {
                Arrays.sort(installed);
                homes.addAll(Arrays.asList(installed));
            }
        }
        return homes;
    }

    private static String variable(String name) {
        return System.getenv().getOrDefault(name, "/");
    }
}
