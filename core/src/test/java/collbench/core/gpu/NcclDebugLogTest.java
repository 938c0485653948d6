package collbench.core.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.core.result.Network;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NcclDebugLogTest {
    private static final String INFO = "node1:42:42 [0] NCCL INFO ";
    private static final String SEND = "Channel 00/0 : 0[0] -> 8[0] [send] via ";
    private static final String WARNING = "node1:42:42 [0] init.cc:1 NCCL WARN something";

    @Test
    void namesInfiniBandWithGpuDirect() {
        assertThat(heard("Using network IB", SEND + "NET/IB/0/GDRDMA", "Channel 00/0 : 0[0] -> 1[1] via P2P/CUMEM"))
                .isEqualTo("ib (GPUDirect RDMA, P2P within nodes)");
        assertThat(heard("Using network IBext_v8", SEND + "NET/IBext_v8/0"))
                .isEqualTo("ib (IBext_v8, no GPUDirect RDMA)");
        assertThat(heard("Using network IB", SEND + "NET/IB/0/GDRDMA", SEND + "NET/IB/1"))
                .isEqualTo("ib (GPUDirect RDMA in part)");
    }

    @Test
    void namesTheProviderUnderEverySpellingOfAwsOfiNccl() {
        for (String name : List.of("AWS Libfabric", "Libfabric", "OFI")) {
            assertThat(heard(
                            "NET/OFI Selected Provider is efa (found 4 nics)",
                            "Using network " + name,
                            SEND + "NET/" + name + "/0/GDRDMA"))
                    .isEqualTo("ofi (efa, GPUDirect RDMA)");
        }
        assertThat(heard("NET/OFI Selected provider is efa, fabric is efa-direct", "Using network Libfabric"))
                .isEqualTo("ofi (efa, not used)");
    }

    @ParameterizedTest
    @CsvSource({
        "IB, RDMA",
        "IBext_v10, RDMA",
        "SPCX, RDMA",
        "gIB, RDMA",
        "RCCL-ANP, RDMA",
        "UCX, RDMA",
        "UCX-RMA, RDMA",
        "NCCL RDMA Plugin v10, RDMA",
        "Socket, TCP",
        "FastSocket, UNKNOWN"
    })
    void knowsTheSitesPlugins(String name, Network kind) {
        NcclNetwork chosen = NcclNetwork.UNKNOWN.hearing(INFO + "Using network " + name);

        assertThat(chosen.hearing(INFO + SEND + "NET/" + name + "/0").kind()).isEqualTo(kind);
        assertThat(chosen.kind()).isEqualTo(Network.SHARED_MEMORY);
        assertThat(chosen.mayBe("ib")).isEqualTo(kind != Network.TCP);
    }

    @Test
    void aFallBackToSocketsHidesWhatWasOnlyProbed() {
        assertThat(heard(
                        "NET/OFI Selected provider is tcp",
                        "NET/IB : No device found.",
                        "Using network Socket",
                        SEND + "NET/Socket/0"))
                .isEqualTo("socket");
    }

    @Test
    void saysWhenNoDataCrossesTheNetwork() {
        assertThat(heard("Using network IB", "Channel 00 : 0[1a] -> 1[1b] via direct shared memory"))
                .isEqualTo("ib (not used, shared memory within nodes)");
    }

    @Test
    void passesOnWhatTheUsersLevelAsksFor() {
        List<String> lines = List.of(INFO + "NCCL version 2.28.9+cuda13.0", INFO + "Using network IB", WARNING);

        assertThat(passed("", lines)).isEmpty();
        assertThat(passed("VERSION", lines)).containsExactly("NCCL version 2.28.9+cuda13.0");
        assertThat(passed("WARN", lines)).containsExactly("NCCL version 2.28.9+cuda13.0", WARNING);
        assertThat(passed("INFO", lines)).isEqualTo(lines);
    }

    @Test
    void startUpMessagesJoinTheUsersSubsystems() {
        assertThat(NcclDebugLog.with("COLL", "INIT")).isEqualTo("COLL,INIT");
        assertThat(NcclDebugLog.with("^init,ALLOC", "INIT")).isEqualTo("^ALLOC");
    }

    @Test
    void settingsComeFromTheEnvironmentAndThenFromNcclsFiles(@TempDir Path folder) throws IOException {
        Path user = Files.writeString(folder.resolve("user"), "#NCCL_NET=IB\nNCCL_DEBUG=WARN\nNCCL_ALGO=Tree\n");
        Path site = Files.writeString(folder.resolve("site"), "NCCL_DEBUG=INFO\n\nNCCL_IB_HCA==mlx5_0");

        NcclSettings settings =
                NcclSettings.read(Map.of("NCCL_ALGO", "Ring"), List.of(user, folder.resolve("none"), site));

        assertThat(Stream.of("NCCL_ALGO", "NCCL_DEBUG", "NCCL_IB_HCA", "NCCL_NET")
                        .map(settings::get))
                .containsExactly("Ring", "WARN", "=mlx5_0", "");
    }

    private static String heard(String... messages) {
        NcclNetwork network = NcclNetwork.UNKNOWN;
        for (String message : messages) {
            network = network.hearing(INFO + message);
        }
        return network.describe();
    }

    private static List<String> passed(String level, List<String> lines) {
        return lines.stream()
                .flatMap(line -> NcclDebugLog.atLevel(level, true, line).stream())
                .toList();
    }
}
