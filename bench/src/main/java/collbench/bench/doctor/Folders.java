package collbench.bench.doctor;

import collbench.bench.node.Sysfs;
import collbench.core.Spelling;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Checks that the folders and files in which libraries are looked for exist. */
final class Folders {
    private static final String LIBRARY_PATH = "LD_LIBRARY_PATH";
    private static final List<String> VARIABLES = List.of(
            LIBRARY_PATH,
            "CUDA_HOME",
            "NCCL_HOME",
            "ROCM_PATH",
            "OPAL_PREFIX",
            "UCX_MODULE_DIR",
            "NCCL_CONF_FILE",
            "NCCL_TOPO_FILE",
            "NCCL_GRAPH_FILE",
            "OMPI_MCA_coll_tuned_dynamic_rules_filename");
    /**
     * NVIDIA's and AWS's images name where some container runtimes put the driver, and the profiler of a toolkit that
     * they may lack. The loader expands {@code $LIB} itself.
     */
    private static final String MAY_BE_ABSENT =
            "/usr/local/(nvidia|cuda/compat|cuda/extras/CUPTI)(/.*)?|.*\\$\\{?(LIB|ORIGIN|PLATFORM)\\b.*";
    /** The folders in which an installation may keep its libraries, after the prefix. */
    private static final Pattern LIBRARY_FOLDER = Pattern.compile("(.*)/lib(64)?(/\\w+-linux-gnu)?");

    private Folders() {}

    static List<Fault> check(Map<String, String> environment) {
        List<Fault> findings = new ArrayList<>();
        for (String variable : VARIABLES) {
            List<Path> paths = of(environment, variable);
            paths.stream()
                    .filter(path -> !Files.exists(path))
                    .filter(path ->
                            !(variable.equals(LIBRARY_PATH) && path.toString().matches(MAY_BE_ABSENT)))
                    // Java's own launcher adds its folders when the path leads to another Java.
                    .filter(path -> !path.startsWith(System.getProperty("java.home")))
                    .filter(path -> !hasTwin(path, paths))
                    .forEach(path -> findings.add(new Fault(
                            variable,
                            variable + " names " + Fault.visible(path.toString()) + ", which does not exist",
                            lookalike(path)
                                            .map(meant -> "write " + meant + " if that was meant, or ")
                                            .orElse("") + "take it out")));
        }
        return findings;
    }

    /** Those of a search path. The loader takes a semicolon for a colon. */
    static List<Path> of(Map<String, String> environment, String variable) {
        String separator = variable.equals(LIBRARY_PATH) ? "[:;]" : File.pathSeparator;
        return Stream.of(environment.getOrDefault(variable, "").split(separator))
                .filter(entry -> !entry.isEmpty())
                .distinct()
                .map(Path::of)
                .toList();
    }

    /** Modules and images name lib, lib64 and a folder for each architecture, of an installation that has one of them. */
    private static boolean hasTwin(Path path, List<Path> others) {
        Optional<String> prefix = prefix(path);
        return prefix.isPresent()
                && others.stream().anyMatch(other -> prefix(other).equals(prefix) && Files.exists(other));
    }

    private static Optional<String> prefix(Path libraries) {
        return Optional.of(LIBRARY_FOLDER.matcher(libraries.toString()))
                .filter(Matcher::matches)
                .map(folder -> folder.group(1));
    }

    private static Optional<Path> lookalike(Path path) {
        String name = path.toFile().getName();
        return Optional.ofNullable(path.getParent())
                .flatMap(parent -> Spelling.nearest(name, Sysfs.list(parent), name.length() * 2 / 3))
                .map(path::resolveSibling);
    }
}
