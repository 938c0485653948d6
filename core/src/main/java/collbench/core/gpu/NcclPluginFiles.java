package collbench.core.gpu;

import collbench.core.host.DynamicLoader;
import collbench.core.host.Libc;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The plugins that NCCL or RCCL loads by itself: for the network, for tuning and so on. */
final class NcclPluginFiles {
    private static final List<String> KINDS = List.of("net", "tuner", "profiler", "env", "gin", "rma");
    private static final int LAST_TUNER_VERSION = 6;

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
                    // The copy of our tuner that tune loads has another name in each process, and is gone already.
                    .filter(Files::exists)
                    .map(Path::toString)
                    .distinct()
                    .collect(Collectors.joining(" "));
            if (!files.isEmpty()) {
                paths.put(kind + "_plugin_path", files);
            }
        }
        return paths;
    }

    /** The tuner that the library would load by the site's settings, unless that is none or ours. */
    static Optional<String> siteTuner(String library, NcclSettings settings) {
        String chosen = settings.get("NCCL_TUNER_PLUGIN");
        if (chosen.equalsIgnoreCase("none") || chosen.contains("collbench")) {
            return Optional.empty();
        }
        // Without a file of its own, the library looks for a tuner in the network plugin, where AWS has it.
        Stream<String> ofNetwork = Stream.of(
                paths(library, settings).getOrDefault("net_plugin_path", "").split(" "));
        return Stream.concat(fileNames(library, "tuner", chosen), ofNetwork)
                .filter(file -> !file.isEmpty() && SharedLibrary.loads(file))
                .map(file -> SharedLibrary.open("the tuner is gone", List.of(file)))
                .filter(plugin -> IntStream.rangeClosed(1, LAST_TUNER_VERSION)
                        .anyMatch(version ->
                                plugin.find("ncclTunerPlugin_v" + version).isPresent()))
                .map(plugin -> plugin.path().toString())
                .findFirst();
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
