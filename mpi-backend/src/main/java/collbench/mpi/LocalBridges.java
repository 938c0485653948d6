package collbench.mpi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import collbench.core.host.DynamicLoader;
import collbench.core.host.Libc;
import java.io.File;
import java.io.IOException;
import java.net.NetworkInterface;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Keeps MPI's TCP off the bridges of container runtimes. Every host has the same address on its {@code docker0}, so
 * Open MPI, and UCX before 1.16, take that for a common network, and connect to themselves.
 */
final class LocalBridges {
    /** Docker's, libvirt's, Podman's, LXC's and those of Kubernetes' network plugins. Docker calls a user's network br-ID. */
    private static final String NAMES =
            "docker\\w*|br-\\p{XDigit}{12}|virbr\\d+|(cni-)?podman\\d+|(lxc|lxd|incus)br\\d+|cni\\d+|kube-(bridge|ipvs\\d+)|nodelocaldns";

    /** What Open MPI leaves out by default. */
    private static final String LOOPBACK = "127.0.0.1/8,sppp";

    private static final Pattern CHOICE = Pattern.compile("(?m)^[^#\\n]*btl_tcp_if_(in|ex)clude");

    private LocalBridges() {}

    static void leaveOutOfOpenMpi(Path libmpi) {
        List<String> bridges = bridges();
        // Beside a list of interfaces to use, one of those to leave out is an error.
        if (!bridges.isEmpty() && !siteHasChosen(libmpi)) {
            Libc.setenv("OMPI_MCA_btl_tcp_if_exclude", LOOPBACK + "," + String.join(",", bridges), false);
        }
    }

    /** UCX can only be told what to use. Where a port is up it takes that anyway, and is left alone. */
    static void leaveOutOfUcx() {
        List<String> bridges = bridges();
        if (bridges.isEmpty() || anyRdmaPortIsUp() || ucxFileHasChosen()) {
            return;
        }
        try {
            List<String> others = new ArrayList<>();
            for (NetworkInterface one : Collections.list(NetworkInterface.getNetworkInterfaces())) {
                boolean hasAddress = one.inetAddresses().anyMatch(address -> !address.isLinkLocalAddress());
                if (one.isUp() && hasAddress && !bridges.contains(one.getName())) {
                    others.add(one.getName());
                }
            }
            Libc.setenv("UCX_NET_DEVICES", String.join(",", others), false);
        } catch (IOException noNetwork) {
            // Then UCX finds no bridge either.
        }
    }

    private static List<String> bridges() {
        return read(Path.of("/proc/self/net/dev"))
                .lines()
                .map(line -> line.split(":", 2)[0].strip())
                .filter(Pattern.compile(NAMES).asMatchPredicate())
                .toList();
    }

    private static boolean anyRdmaPortIsUp() {
        return within(new File("/sys/class/infiniband"))
                .flatMap(device -> within(new File(device, "ports")))
                .anyMatch(port -> read(new File(port, "state").toPath()).contains("ACTIVE"));
    }

    private static Stream<File> within(File folder) {
        return Stream.ofNullable(folder.listFiles()).flatMap(Arrays::stream);
    }

    private static boolean ucxFileHasChosen() {
        return Stream.of("/etc/ucx", System.getenv("HOME"), System.getenv("UCX_CONFIG_DIR"), ".")
                .filter(Objects::nonNull)
                .anyMatch(folder -> read(Path.of(folder, "ucx.conf")).contains("UCX_NET_DEVICES"));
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
