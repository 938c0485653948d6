package collbench.bench.node;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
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

    /** Equal for all processes under one kernel, which containers with host names of their own may be. */
    public static String bootId() {
        return Sysfs.read(Path.of("/proc/sys/kernel/random/boot_id"));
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
        for (String descriptor : Sysfs.list(SELF.resolve("fd"))) {
            try {
                if (Files.readSymbolicLink(SELF.resolve("fd", descriptor))
                        .toString()
                        .matches("/dev/(infiniband/uverbs|hfi1|cxi).*")) {
                    return true;
                }
            } catch (IOException closedMeanwhile) {
                // Such as the descriptor that listed the folder.
            }
        }
        return false;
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
