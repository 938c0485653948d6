package collbench.bench.testing;

import collbench.bench.node.Sysfs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A folder laid out as the kernel's Documentation/ABI/stable/sysfs-class-infiniband says. */
public record SysfsTree(Path root) {
    /** Port 1 of an InfiniBand adapter, up, with all its counters at 0. */
    public SysfsTree adapter(String device, String rate) {
        write("class/infiniband/" + device + "/hca_type", "MT4123");
        write("class/infiniband/" + device + "/fw_ver", "20.39.1002");
        set(device, "state", "4: ACTIVE").set(device, "phys_state", "5: LinkUp");
        set(device, "link_layer", "InfiniBand").set(device, "rate", rate);
        for (String counter :
                List.of("symbol_error", "link_downed", "port_rcv_errors", "port_xmit_discards", "port_xmit_data")) {
            set(device, "counters/" + counter, 0);
        }
        return this;
    }

    public SysfsTree set(String device, String file, Object value) {
        return write("class/infiniband/" + device + "/ports/1/" + file, value);
    }

    public SysfsTree write(String file, Object value) {
        try {
            Files.createDirectories(root.resolve(file).getParent());
            Files.writeString(root.resolve(file), value + "\n");
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Sysfs sysfs() {
        return new Sysfs(root);
    }

    public Launch in(Launch launch) {
        return launch.javaFlag("-Dcollbench.sysfs=" + root);
    }
}
