package collbench.rocm;

import collbench.core.gpu.SharedLibrary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The HIP runtime that this node has, bound to the JNI library, and where ROCm's other libraries may be. */
record RocmInstallation(SharedLibrary hip, int hipVersion) {
    /** Unlike a GPU, it is also there on a login node. */
    static RocmInstallation load() {
        List<String> sonames = List.of("libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so.5");
        List<String> candidates = Stream.of(System.getenv("ROCM_PATH"), "/opt/rocm")
                .filter(root -> root != null && !root.isEmpty())
                .distinct()
                .flatMap(root -> sonames.stream().map(soname -> root + "/lib/" + soname))
                .toList();
        SharedLibrary hip = SharedLibrary.open(
                "no AMD GPU was found, since there is no HIP runtime",
                Stream.concat(candidates.stream(), sonames.stream()).toList());
        Hip.loadBinding();
        Hip.bindRuntime(Hip.DLSYM, hip.handle());
        return new RocmInstallation(hip, Hip.runtimeVersion());
    }

    /** Beside the runtime first: a library of another ROCm would bring a second runtime with it. */
    List<String> candidates(String soname) {
        return Stream.concat(folder().map(lib -> lib.resolve(soname).toString()).stream(), Stream.of(soname))
                .toList();
    }

    /** The run-time compiler was part of the runtime up to ROCm 5. */
    SharedLibrary compiler() {
        return hipMajor() <= 5 && hip.find("hiprtcCompileProgram").isPresent()
                ? hip
                : SharedLibrary.open("HIP's run-time compiler was not found", candidates("libhiprtc.so." + hipMajor()));
    }

    /** HIP's first two numbers are ROCm's; its third is a build number. */
    Map<String, String> versions() {
        String release = hipMajor() + "." + hipVersion / 100_000 % 100;
        return new TreeMap<>(Map.of(
                "hip",
                release + "." + hipVersion % 100_000,
                "rocm",
                installedRelease().orElse(release)));
    }

    int hipMajor() {
        return hipVersion / 10_000_000;
    }

    private Optional<Path> folder() {
        return Optional.ofNullable(Path.of(hip.name()).getParent());
    }

    private Optional<String> installedRelease() {
        try {
            return folder().isEmpty()
                    ? Optional.empty()
                    : Optional.of(Files.readString(folder().get().resolveSibling(".info/version"))
                            .strip());
        } catch (IOException notInEveryPackaging) {
            return Optional.empty();
        }
    }
}
