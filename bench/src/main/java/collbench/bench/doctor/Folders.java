package collbench.bench.doctor;

import collbench.bench.node.Sysfs;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Checks that the folders and files in which libraries are looked for exist. */
final class Folders {
    private static final List<String> VARIABLES = List.of(
            "LD_LIBRARY_PATH",
            "CUDA_HOME",
            "NCCL_HOME",
            "ROCM_PATH",
            "OPAL_PREFIX",
            "UCX_MODULE_DIR",
            "NCCL_CONF_FILE",
            "NCCL_TOPO_FILE",
            "NCCL_GRAPH_FILE",
            "OMPI_MCA_coll_tuned_dynamic_rules_filename");
    /** NVIDIA's images name where some container runtimes put the driver; the loader expands {@code $LIB} itself. */
    private static final String MAY_BE_ABSENT =
            "/usr/local/(nvidia|cuda/compat)/.*|.*\\$\\{?(LIB|ORIGIN|PLATFORM)\\b.*";

    private Folders() {}

    static List<Finding> check(Map<String, String> environment) {
        List<Finding> findings = new ArrayList<>();
        for (String variable : VARIABLES) {
            List<Path> paths = of(environment, variable);
            paths.stream()
                    .filter(path -> !Files.exists(path) && !path.toString().matches(MAY_BE_ABSENT))
                    // Java's own launcher adds its folders when the path leads to another Java.
                    .filter(path -> !path.startsWith(System.getProperty("java.home")))
                    .filter(path -> !hasTwin(path, paths))
                    .forEach(path -> findings.add(new Finding(
                            variable,
                            variable + " names " + Finding.visible(path.toString()) + ", which does not exist",
                            lookalike(path)
                                            .map(meant -> "write " + meant + " if that was meant, or ")
                                            .orElse("") + "take it out")));
        }
        return findings;
    }

    /** Those of a search path. */
    static List<Path> of(Map<String, String> environment, String variable) {
        return Stream.of(environment.getOrDefault(variable, "").split(File.pathSeparator))
                .filter(entry -> !entry.isEmpty())
                .distinct()
                .map(Path::of)
                .toList();
    }

    /** Modules name both lib and lib64 of an installation that has one of them. */
    private static boolean hasTwin(Path path, List<Path> others) {
        Path twin = path.resolveSibling(path.endsWith("lib") ? "lib64" : "lib");
        return (path.endsWith("lib") || path.endsWith("lib64")) && others.contains(twin) && Files.exists(twin);
    }

    private static Optional<Path> lookalike(Path path) {
        String name = path.toFile().getName();
        return Optional.ofNullable(path.getParent())
                .flatMap(parent -> Spelling.nearest(name, Sysfs.list(parent), name.length() * 2 / 3))
                .map(path::resolveSibling);
    }
}
