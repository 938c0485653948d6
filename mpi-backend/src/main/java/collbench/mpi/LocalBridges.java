package collbench.mpi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import collbench.core.host.DynamicLoader;
import collbench.core.host.Libc;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Keeps Open MPI's TCP off the bridges of container runtimes. Every host has the same address on its {@code docker0}, so
 * Open MPI takes that for a common network, connects to itself, and waits for ever.
 */
final class LocalBridges {
    /** Docker's, libvirt's, Podman's, LXC's and those of Kubernetes' network plugins. Docker calls a user's network br-ID. */
    private static final String NAMES =
            "docker\\w*|br-\\p{XDigit}{12}|virbr\\d+|(cni-)?podman\\d+|(lxc|lxd|incus)br\\d+|cni\\d+|kube-(bridge|ipvs\\d+)|nodelocaldns";

    /** What Open MPI leaves out by default. */
    private static final String LOOPBACK = "127.0.0.1/8,sppp";

    private static final Pattern CHOICE = Pattern.compile("(?m)^[^#\\n]*btl_tcp_if_(in|ex)clude");

    private LocalBridges() {}

    static void leaveOut(Path libmpi) {
        List<String> bridges = read(Path.of("/proc/self/net/dev"))
                .lines()
                .map(line -> line.split(":", 2)[0].strip())
                .filter(Pattern.compile(NAMES).asMatchPredicate())
                .toList();
        // Beside a list of interfaces to use, one of those to leave out is an error.
        if (!bridges.isEmpty() && !siteHasChosen(libmpi)) {
            Libc.setenv("OMPI_MCA_btl_tcp_if_exclude", LOOPBACK + "," + String.join(",", bridges), false);
        }
    }

    private static boolean siteHasChosen(Path libmpi) {
        return Libc.getenv("OMPI_MCA_btl_tcp_if_include").isPresent()
                || parameterFiles(libmpi).stream()
                        .anyMatch(file -> CHOICE.matcher(read(file)).find());
    }

    private static List<Path> parameterFiles(Path libmpi) {
        Map<String, String> environment = System.getenv();
        List<Path> files = new ArrayList<>();
        for (String list : List.of(
                "mca_base_param_files",
                "mca_param_files",
                "mca_base_param_file_prefix",
                "mca_base_envar_file_prefix")) {
            for (String file : environment.getOrDefault("OMPI_MCA_" + list, "").split("[,:]", -1)) {
                files.add(Path.of(file));
            }
        }
        files.add(
                Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")), ".openmpi/mca-params.conf"));

        List<Path> folders = new ArrayList<>(DynamicLoader.folders(environment, "OPAL_SYSCONFDIR"));
        DynamicLoader.folders(environment, "OPAL_PREFIX").forEach(prefix -> folders.add(prefix.resolve("etc")));
        folders.add(requireNonNull(libmpi.getParent()).resolveSibling("etc"));
        if (libmpi.startsWith("/usr/lib") || libmpi.startsWith("/usr/lib64")) {
            // Debian's, and Red Hat's.
            Stream.of("openmpi", "openmpi-x86_64", "openmpi-aarch64")
                    .forEach(name -> folders.add(Path.of("/etc", name)));
        }
        for (Path folder : folders) {
            files.add(folder.resolve("openmpi-mca-params.conf"));
            files.add(folder.resolve("openmpi-mca-params-override.conf"));
        }
        return files;
    }

    private static String read(Path file) {
        try {
            return Files.readString(file, ISO_8859_1);
        } catch (IOException absent) {
            return "";
        }
    }
}
