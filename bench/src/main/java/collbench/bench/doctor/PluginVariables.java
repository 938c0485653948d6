package collbench.bench.doctor;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import collbench.bench.node.Sysfs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the plugins that NCCL or RCCL could load. They read variables with its prefix, which it does not know itself. */
final class PluginVariables {
    /** NVIDIA's images and AWS's installer register their plugins here, and not in {@code LD_LIBRARY_PATH}. */
    static final Path LOADER_CACHE = Path.of("/etc/ld.so.cache");

    private static final String NAME = "lib[nr]ccl-[^/\0]*\\.so[.\\d]*";
    private static final Pattern CACHED = Pattern.compile("(?<=\0)/[!-~]*/" + NAME + "(?=\0)");

    private PluginVariables() {}

    static List<Path> of(Path library, Map<String, String> environment, Path loaderCache) {
        List<Path> byPath = environment.entrySet().stream()
                .filter(setting -> setting.getKey().matches("NCCL_\\w+_PLUGIN"))
                .flatMap(setting -> Stream.of(setting.getValue().split(",")))
                .filter(name -> name.contains("/"))
                .map(Path::of)
                .toList();
        // A plugin may be a shim that loads the real one from beside it.
        Stream<Path> inFolders = Stream.concat(
                        Folders.of(environment, "LD_LIBRARY_PATH").stream(),
                        Stream.concat(Stream.of(library), byPath.stream()).map(file -> file.resolveSibling("")))
                .flatMap(folder -> Sysfs.list(folder).stream()
                        .filter(name -> name.matches(NAME))
                        .map(folder::resolve));
        return Stream.of(byPath.stream(), inFolders, cached(loaderCache))
                .flatMap(some -> some)
                .distinct()
                .toList();
    }

    /** In each of its formats, the cache holds the paths as C strings. */
    private static Stream<Path> cached(Path loaderCache) {
        try {
            return CACHED.matcher(Files.readString(loaderCache, ISO_8859_1))
                    .results()
                    .map(path -> Path.of(path.group()));
        } catch (IOException noCache) {
            return Stream.empty();
        }
    }
}
