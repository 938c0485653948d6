package collbench.bench.node;

import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/** The libraries that MPI, NCCL or a plugin has loaded to move data, whoever loaded them. */
public final class NetworkLibraries {
    /** From the start of a file's name to the name in a result. */
    private static final Map<String, String> NAMES = Map.of(
            "libucp.so", "ucx_path",
            "libucc.so", "ucc_path",
            "libhcoll.so", "hcoll_path",
            "libsharp_coll.so", "sharp_path",
            "libfabric.so", "libfabric_path",
            "libibverbs.so", "ibverbs_path",
            "libgdrapi.so", "gdrcopy_path");

    private NetworkLibraries() {}

    public static Map<String, String> paths() {
        Map<String, String> paths = new TreeMap<>();
        for (Path file : Procfs.mappedFiles()) {
            String name = String.valueOf(file.getFileName());
            String known = NAMES.get(name.substring(0, Math.min(name.length(), name.indexOf(".so") + 3)));
            if (known != null) {
                paths.merge(known, file.toString(), (first, second) -> first + " " + second);
            }
        }
        return paths;
    }
}
