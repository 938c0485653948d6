package collbench.core.host;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The machine that this process runs on. */
public final class Machine {
    private Machine() {}

    /** Equal for all processes under one kernel, whatever host names their containers have. Empty if it is hidden. */
    public static String bootId() {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip();
        } catch (IOException hidden) {
            return "";
        }
    }
}
