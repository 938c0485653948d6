package collbench.bench.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.testing.SysfsTree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HostChecksTest {
    @TempDir
    Path root;

    private SysfsTree tree;

    @BeforeEach
    void twoSoundAdapters() {
        tree = new SysfsTree(root).adapter("mlx5_0", "200 Gb/sec (4X HDR)").adapter("mlx5_1", "200 Gb/sec (4X HDR)");
    }

    private List<String> problems(Map<String, String> settings, long lockedBytes) {
        return new NetworkChecks(List.of("enp0s19", "lo"), tree.sysfs().ports(), List.of(), lockedBytes)
                .check(settings).stream().map(Fault::problem).toList();
    }

    private List<String> problems(Map<String, String> settings) {
        return problems(settings, Long.MAX_VALUE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            UCX_NET_DEVICES             | mlx5_0:1,mlx5_1:1,lo |
            UCX_NET_DEVICES             | all                  |
            UCX_NET_DEVICES             | mlx5_0:1,mlx5_2:1    | mlx5_2:1
            UCX_NET_DEVICES             | mlx5_0               | mlx5_0
            NCCL_IB_HCA                 | mlx5                 |
            NCCL_IB_HCA                 | =mlx5_0:1,mlx5_1     |
            NCCL_IB_HCA                 | ^mlx5_9              |
            NCCL_IB_HCA                 | =mlx5                | mlx5
            NCCL_IB_HCA                 | mlx5_0:2             | mlx5_0:2
            NCCL_IB_HCA                 | mlx5,bnxt_re,mlx4    |
            NCCL_IB_HCA                 | mlx5_0,mlx5_2        | mlx5_2
            NCCL_IB_HCA                 | mlx5_0::0:1,mlx5_1:1:1 |
            UCX_NET_DEVICES             | mlx5_*:1             | mlx5_*:1
            NCCL_SOCKET_IFNAME          | =eth0,enp0s19:1      |
            NCCL_SOCKET_IFNAME          | =enp0                | enp0
            OMPI_MCA_btl_tcp_if_include | enp0s19:0            |
            NCCL_SOCKET_IFNAME          | eth,en               |
            NCCL_SOCKET_IFNAME          | eth,ib               | eth, ib
            OMPI_MCA_btl_tcp_if_include | enp0s19,10.0.0.0/8   |
            OMPI_MCA_btl_tcp_if_include | enp0                 | enp0
            """)
    void devicesAreMatchedAsEachLibraryMatchesThem(String variable, String value, String missing) {
        assertThat(problems(Map.of(variable, value)))
                .isEqualTo(
                        missing == null
                                ? List.of()
                                : List.of(variable + " names " + missing + ", which the host does not have"));
    }

    @ParameterizedTest
    @CsvSource({"mlx5_0", "^mlx5_0:1", "mlx5_[0-1]:1"})
    void onlyANewUcxTakesABareNameANegationOrARange(String devices) {
        NetworkChecks network = NetworkChecks.of(tree.sysfs(), List.of("lo"), Long.MAX_VALUE);
        Map<String, String> settings = Map.of("UCX_NET_DEVICES", devices);

        assertThat(network.check(settings, "1.16.0")).hasSize(1);
        assertThat(network.check(settings, "1.22.0")).isEmpty();
    }

    @Test
    void portsThatAreDownOrSlowCountUnlessTheSettingsLeaveThemOut() {
        tree.adapter("mlx5_2", "100 Gb/sec (2X HDR)");
        tree.adapter("mlx5_3", "10 Gb/sec (4X SDR)")
                .set("mlx5_3", "state", "1: DOWN")
                .set("mlx5_3", "phys_state", "2: Polling");

        assertThat(problems(Map.of()))
                .containsExactly(
                        "port mlx5_2:1 runs at 100 Gb/s, but its neighbour mlx5_0:1 at 200 Gb/s",
                        "port mlx5_3:1 is down (DOWN, Polling)");
        assertThat(problems(Map.of("NCCL_IB_HCA", "mlx5_0,mlx5_1"))).isEmpty();
        assertThat(problems(Map.of("NCCL_IB_HCA", "^=mlx5_2,mlx5_3"))).isEmpty();
        assertThat(problems(Map.of("NCCL_IB_HCA", "^mlx5_2"))).containsExactly("port mlx5_3:1 is down (DOWN, Polling)");
    }

    @Test
    void aManagementAdapterIsNoSlowNeighbour() {
        tree.adapter("mlx5_2", "25 Gb/sec (1X EDR)").set("mlx5_2", "link_layer", "Ethernet");
        tree.adapter("mlx5_3", "25 Gb/sec (1X EDR)")
                .set("mlx5_3", "link_layer", "Ethernet")
                .set("mlx5_3", "state", "1: DOWN");

        assertThat(problems(Map.of())).isEmpty();
        assertThat(problems(Map.of("UCX_NET_DEVICES", "mlx5_3:1")))
                .singleElement()
                .asString()
                .contains("mlx5_3:1 is down");
    }

    @Test
    void lockedMemoryMattersOnlyWithRdma() {
        assertThat(problems(Map.of(), 65_536)).singleElement().asString().contains("limited to 64 KiB");
        assertThat(new NetworkChecks(List.of("lo"), List.of(), List.of(), 65_536).check(Map.of()))
                .isEmpty();
    }

    @Test
    void aMissingFolderIsNamedWithItsLookalike() throws IOException {
        Path real = Files.createDirectories(root.resolve("x86_64-linux-gnu"));
        Path lib = Files.createDirectories(root.resolve("lib"));
        String path = root + "/x86_64-gnu::" + lib + ":" + lib + "64:/usr/local/nvidia/lib";

        assertThat(Folders.check(Map.of("LD_LIBRARY_PATH", path)))
                .singleElement()
                .satisfies(finding -> assertThat(finding.text())
                        .contains(root + "/x86_64-gnu, which does not exist", "write " + real));
    }

    @Test
    void anImageMayNameTheLibrariesOfEveryArchitecture() throws IOException {
        Path present = Files.createDirectories(root.resolve("ofi-nccl/lib/x86_64-linux-gnu"));
        String absent = root + "/ofi-nccl/lib/aarch64-linux-gnu";

        assertThat(Folders.check(
                        Map.of("LD_LIBRARY_PATH", absent + ":" + present + ";/usr/local/cuda/extras/CUPTI/lib64")))
                .isEmpty();
        assertThat(Folders.check(Map.of("LD_LIBRARY_PATH", absent))).hasSize(1);
        assertThat(Folders.check(Map.of("NCCL_TOPO_FILE", "/usr/local/nvidia/no-such.xml")))
                .hasSize(1);
    }

    @Test
    void pluginsAreFoundWhereverTheLoaderWouldFindThem() throws IOException {
        Path library = Files.createDirectories(root.resolve("nccl")).resolve("libnccl.so.2");
        Path beside = Files.createFile(library.resolveSibling("libnccl-tuner.so"));
        Path cache = Files.writeString(
                root.resolve("ld.so.cache"), "\0libnccl-net.so\0/opt/hpcx/lib/libnccl-net.so\0/lib/libc.so.6\0");

        assertThat(PluginVariables.of(library, Map.of("NCCL_NET_PLUGIN", "ofi,/site/net.so"), cache))
                .containsExactlyInAnyOrder(beside, Path.of("/opt/hpcx/lib/libnccl-net.so"), Path.of("/site/net.so"));
    }

    @Test
    void aFileThatIsNoLibraryHasNoVariables() throws IOException {
        assertThat(LibraryText.variableNames(
                        Files.writeString(root.resolve("libnccl-net.so"), "INPUT(NCCL_X\0)".repeat(20))))
                .isEmpty();
    }
}
