package collbench.bench.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RankPortTest {
    @TempDir
    Path root;

    private void link(String name, String device) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        Files.createSymbolicLink(root.resolve(name), Files.createDirectories(root.resolve("devices/" + device)));
    }

    private void adapter(String name, String bridge) throws IOException {
        link("class/infiniband/" + name + "/device", bridge + "/" + name);
        Path port = Files.createDirectories(root.resolve("class/infiniband/" + name + "/ports/1"));
        Files.writeString(port.resolve("state"), "4: ACTIVE\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            UCX_NET_DEVICES | mlx5_1:1          |            | mlx5_1:1
            UCX_NET_DEVICES | mlx5_0:1,mlx5_1:1 |            |
            UCX_NET_DEVICES | eth0              | 0000:1B:00 |
            UCX_NET_DEVICES | all               | 0000:1B:00 | mlx5_10:1
            NCCL_IB_HCA     | mlx5_1            |            |
            NCCL_IB_HCA     | mlx5_1            | 0000:1b:00 | mlx5_10:1
            NCCL_IB_HCA     | =mlx5_1           | 0000:1b:00 | mlx5_1:1
            NCCL_IB_HCA     | ^=mlx5_10         | 0000:1b:00 | mlx5_0:1
            """)
    void aPortIsNamedOnlyIfNoOtherWouldDo(String variable, String value, String gpu, String port) throws IOException {
        adapter("mlx5_0", "socket0/bridge0");
        adapter("mlx5_10", "socket0/bridge1");
        adapter("mlx5_1", "socket1/bridge2");
        link("bus/pci/devices/0000:1b:00.0", "socket0/bridge1/gpu");

        assertThat(RankPort.of(new Sysfs(root), Map.of(variable, value), variable.startsWith("NCCL"), gpu)
                        .orElse(null))
                .isEqualTo(port);
    }

    @Test
    void ncclPassesOverASlowerKindOfAdapterThatIsNearer() throws IOException {
        adapter("mlx5_0", "socket0/bridge0/bridge1");
        adapter("mlx5_1", "socket0/bridge0");
        link("bus/pci/devices/0000:1b:00.0", "socket0/bridge0/bridge1/gpu");
        Files.writeString(root.resolve("class/infiniband/mlx5_0/ports/1/rate"), "100 Gb/sec (4X EDR)\n");
        Files.writeString(root.resolve("class/infiniband/mlx5_1/ports/1/rate"), "400 Gb/sec (4X NDR)\n");

        assertThat(RankPort.of(new Sysfs(root), Map.of(), true, "0000:1b:00")).contains("mlx5_1:1");
    }
}
