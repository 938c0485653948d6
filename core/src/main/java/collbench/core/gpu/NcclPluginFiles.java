package collbench.core.gpu;

import collbench.core.host.DynamicLoader;
import collbench.core.host.Libc;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The plugins that NCCL or RCCL loads by itself: for the network, for tuning and so on. */
final class NcclPluginFiles {
    private static final List<String> KINDS = List.of("net", "tuner", "profiler", "env", "gin", "rma");

    private NcclPluginFiles() {}

    /** The files of those that it has kept loaded, under names such as {@code net_plugin_path}. */
    static Map<String, String> paths(String library, NcclSettings settings) {
        Map<String, String> paths = new TreeMap<>();
        for (String kind : KINDS) {
            String variable = "NCCL_" + kind.toUpperCase(Locale.ROOT) + "_PLUGIN";
            String chosen = Libc.getenv(variable).orElse(settings.get(variable));
            String files = Stream.of(chosen.split(","))
                    .flatMap(name -> fileNames(library, kind, name))
                    .flatMap(file -> DynamicLoader.pathIfLoaded(file).stream())
                    .map(Path::toString)
                    .distinct()
                    .collect(Collectors.joining(" "));
            if (!files.isEmpty()) {
                paths.put(kind + "_plugin_path", files);
            }
        }
        return paths;
    }

    /** Under its other name, libnccl-net.so, aws-ofi-nccl is the library's first choice anyway. */
    static void preferOfi(String library, NcclSettings settings) {
        if (!settings.get("NCCL_NET_PLUGIN").isEmpty()) {
            return;
        }
        // The plugin reads its variables when it is loaded, which here is before the library has read its files.
        settings.export();
        String own = "lib" + library + "-net-ofi.so";
        // Only the suffix is understood by every version.
        Stream.of(own, "libnccl-net-ofi.so")
                .filter(SharedLibrary::loads)
                .findFirst()
                .ifPresent(file -> settings.suggest("NCCL_NET_PLUGIN", file.equals(own) ? "ofi" : file));
    }

    /** A variable names a file, or the suffix of one. RCCL has renamed some kinds of plugin, and not others. */
    private static Stream<String> fileNames(String library, String kind, String name) {
        Stream<String> stems = Stream.of(library, "nccl").distinct().map(prefix -> "lib" + prefix + "-" + kind);
        return name.isEmpty()
                ? stems.map(stem -> stem + ".so")
                : Stream.concat(Stream.of(name), stems.map(stem -> stem + "-" + name + ".so"));
    }
}
