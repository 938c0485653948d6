package collbench.bench.node;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What the kernel tells of this process. */
public final class Procfs {
    private static final Path SELF = Path.of("/proc/self");
    private static final int CAP_IPC_LOCK = 14;

    private Procfs() {}

    /** The CPUs that it may run on, such as {@code 0-3,64}. */
    public static String allowedCpus() {
        return after("Cpus_allowed_list:", "status");
    }

    /** Those of this process's network namespace. */
    public static List<String> networkInterfaces() {
        return Sysfs.read(SELF.resolve("net/dev"))
                .lines()
                .filter(line -> line.contains(":"))
                .map(line -> line.substring(0, line.indexOf(':')).strip())
                .sorted()
                .toList();
    }

    /** The largest long if there is no limit, or none that binds this process. */
    public static long lockedMemoryLimitBytes() {
        // The capability counts only outside user namespaces.
        if (new BigInteger("0" + after("CapEff:", "status"), 16).testBit(CAP_IPC_LOCK)
                && Sysfs.read(SELF.resolve("uid_map")).endsWith(" 4294967295")) {
            return Long.MAX_VALUE;
        }
        String soft = after("Max locked memory", "limits").split(" ", 2)[0];
        return soft.matches("\\d{1,18}") ? Long.parseLong(soft) : Long.MAX_VALUE;
    }

    /** Whichever library moves the data, it cannot bypass the kernel's sockets without such a device file. */
    public static boolean hasRdmaDeviceOpen() {
        return !descriptors("/dev/infiniband/uverbs", "/dev/hfi1", "/dev/cxi").isEmpty();
    }

    /** The descriptors of its sockets, of any kind. */
    static List<Integer> sockets() {
        return descriptors("socket:");
    }

    private static List<Integer> descriptors(String... targetPrefixes) {
        List<Integer> found = new ArrayList<>();
        for (String descriptor : Sysfs.list(SELF.resolve("fd"))) {
            try {
                String target =
                        Files.readSymbolicLink(SELF.resolve("fd", descriptor)).toString();
                for (String prefix : targetPrefixes) {
                    if (target.startsWith(prefix)) {
                        found.add(Integer.parseInt(descriptor));
                    }
                }
            } catch (IOException closedMeanwhile) {
                // Such as the descriptor that listed the folder.
            }
        }
        return found;
    }

    /** Of any process, with a NUL after each word; empty if there is none to be seen. */
    public static String commandLine(String pid) {
        return Sysfs.read(Path.of("/proc", pid, "cmdline"));
    }

    /** Whether a process has a controlling terminal. */
    public static boolean hasTerminal(String pid) {
        // After the program's name come its state, parent, group, session and terminal.
        return Sysfs.read(Path.of("/proc", pid, "stat")).matches("(?s).*\\) \\S+ \\S+ \\S+ \\S+ (?!0 ).*");
    }

    /** The libraries and other files that it has loaded. */
    public static List<Path> mappedFiles() {
        return Sysfs.read(SELF.resolve("maps"))
                .lines()
                .filter(line -> line.contains(" /"))
                .map(line -> line.substring(line.indexOf('/')))
                .distinct()
                .map(Path::of)
                .toList();
    }

    private static String after(String label, String file) {
        String text = Sysfs.read(SELF.resolve(file)) + "\n";
        int start = text.indexOf(label);
        return start < 0
                ? ""
                : text.substring(start + label.length(), text.indexOf('\n', start))
                        .strip();
    }
}
