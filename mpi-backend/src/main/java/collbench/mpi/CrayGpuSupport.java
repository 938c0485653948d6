package collbench.mpi;

import static java.util.Objects.requireNonNull;

import collbench.core.BenchException;
import collbench.core.host.DynamicLoader;
import collbench.core.host.Libc;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Cray MPICH moves GPU memory through a second library, its GPU Transport Layer (GTL). Cray's compiler wrappers link it
 * into a program, and with {@code MPICH_GPU_SUPPORT_ENABLED=1} {@code MPI_Init} aborts if it is not there.
 */
final class CrayGpuSupport {
    private static final String ENABLED = "MPICH_GPU_SUPPORT_ENABLED";
    private static final Map<String, String> GTL =
            Map.of("cuda", "libmpi_gtl_cuda.so.0", "rocm", "libmpi_gtl_hsa.so.0");

    private CrayGpuSupport() {}

    static boolean isCray(MpiLibrary library) {
        return library.description().contains("CRAY MPICH");
    }

    /** As {@link MpiImplementation#prepare}. Asking for GPU memory turns the support on, unless the user set it off. */
    static Optional<String> load(MpiLibrary library, String memory) {
        if (GTL.containsKey(memory)) {
            Libc.setenv(ENABLED, "1", false);
        }
        if (!isEnabled()) {
            return Optional.empty();
        }
        // With host memory any will do, but the one for the other vendor's GPUs lacks the libraries that it links.
        List<String> kinds = GTL.containsKey(memory)
                ? List.of(memory)
                : Files.exists(Path.of("/dev/kfd")) ? List.of("rocm", "cuda") : List.of("cuda", "rocm");
        if (kinds.stream().anyMatch(kind -> path(kind).isPresent())) {
            return Optional.empty();
        }
        List<String> reasons = new ArrayList<>();
        for (String kind : kinds) {
            try {
                DynamicLoader.open(find(library.path(), requireNonNull(GTL.get(kind))), true);
                return Optional.empty();
            } catch (BenchException e) {
                reasons.add(e.getMessage());
            }
        }
        Libc.setenv(ENABLED, "0", true);
        return Optional.of("with " + ENABLED + "=1 Cray MPICH needs its GTL library, which does not load ("
                + String.join("; ", reasons)
                + "); load the craype-accel and the cudatoolkit or rocm modules, or for host"
                + " memory set " + ENABLED + "=0");
    }

    static boolean supports(String gpuMemory) {
        return isEnabled() && path(gpuMemory).isPresent();
    }

    /** Of the GTL that is loaded. */
    static Optional<Path> path() {
        return GTL.keySet().stream()
                .sorted()
                .flatMap(kind -> path(kind).stream())
                .findFirst();
    }

    private static Optional<Path> path(String gpuMemory) {
        return Optional.ofNullable(GTL.get(gpuMemory)).flatMap(DynamicLoader::pathIfLoaded);
    }

    private static boolean isEnabled() {
        return Libc.getenv(ENABLED)
                .filter(value -> value.matches("\\s*0*[1-9].*"))
                .isPresent();
    }

    /** The GTL must be of the library's own release, which keeps ROOT/gtl/lib beside ROOT/ofi/COMPILER/VERSION/lib. */
    private static String find(Path libmpi, String name) {
        Map<String, String> environment = System.getenv();
        List<Path> folders = new ArrayList<>(DynamicLoader.folders(environment, "LD_LIBRARY_PATH"));
        for (Path above = libmpi.getParent(); above != null; above = above.getParent()) {
            folders.add(above.resolve("gtl/lib"));
        }
        DynamicLoader.folders(environment, "CRAY_MPICH_ROOTDIR").forEach(root -> folders.add(root.resolve("gtl/lib")));
        folders.addAll(DynamicLoader.folders(environment, "CRAY_LD_LIBRARY_PATH"));
        return folders.stream()
                .map(folder -> folder.resolve(name))
                .filter(Files::exists)
                .map(Path::toString)
                .findFirst()
                .orElse(name);
    }
}
