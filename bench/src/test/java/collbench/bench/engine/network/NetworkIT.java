package collbench.bench.engine.network;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.results.Hints;
import collbench.bench.results.ResultFiles;
import collbench.bench.testing.InProcess;
import collbench.bench.testing.Launch;
import collbench.bench.testing.Outcome;
import collbench.bench.testing.SysfsTree;
import collbench.core.result.Network;
import collbench.core.result.RunResult;
import collbench.core.result.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What carried the data, with real MPI on shared memory, on loopback, and between network namespaces. */
class NetworkIT {
    private static final String QUICK = "all_reduce -b 8 -e 8 -n 1 --tail-samples 0 --backend mpi ";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ucx | UCX_TLS      | sm,self     | SHARED_MEMORY
            ucx | UCX_TLS      | tcp,self    | TCP
            ob1 | OMPI_MCA_btl | ^tcp,openib | SHARED_MEMORY
            ob1 | OMPI_MCA_btl | self,tcp    | TCP
            """)
    void oneHostMayUseSharedMemoryOrTcp(String transport, String variable, String value, Network expected)
            throws IOException {
        Path csv = folder.resolve("run.csv");

        Outcome outcome = sweep("--transport " + transport + " --output " + csv)
                .ranks(2)
                .env(variable, value)
                .run()
                .exits(0);

        assertThat(result().network()).isEqualTo(expected);
        assertThat(result().transport()).isEqualTo(transport);
        assertThat(outcome.out()).contains("# Network: " + expected.label());
        assertThat(ResultFiles.read(Files.writeString(folder.resolve("run.log"), outcome.out()), Hints.NONE))
                .extracting(RunResult::network)
                .containsExactly(expected);
        assertThat(InProcess.bench("export", folder.resolve("run.json")).out()).contains("," + expected.label());
        assertThat(csv).content().contains(",network,", "," + expected.label() + ",");
    }

    @Test
    void sharedMemoryPassesWhereRdmaIsRequiredAndAnIdlePortChangesNothing() {
        node().in(sweep("--transport ucx --network rdma").ranks(3)).run().exits(0);

        assertThat(result().network()).isEqualTo(Network.SHARED_MEMORY);
        assertThat(result().libraries().get("ucx_path")).contains("/libucp.so");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ucx", "ob1"})
    void tcpBetweenHostsWhosePortIsDownIsRecordedAndWarnedOf(String transport) {
        node().down("mlx5_0")
                .in(sweep("--transport " + transport))
                .onFourHosts()
                .run()
                .exits(0);

        assertThat(result().network()).isEqualTo(Network.TCP);
        assertThat(result().warnings())
                .anyMatch(warning ->
                        warning.matches("TCP carries the data of node.*: the RDMA port mlx5_0:1 is down on .*"));
    }

    @Test
    void tcpIsRefusedBeforeMeasuringWithTheHostsAndTheCause() {
        sweep("--transport ucx --network rdma")
                .onFourHosts()
                .run()
                .isRefused(
                        3, "TCP would carry the data of", "node1", "node2", "node3", "node4", "there is no RDMA port");

        assertThat(result().status()).isEqualTo(Status.ERROR);
        assertThat(result().method()).isNotNull();
        assertThat(result().network()).isEqualTo(Network.TCP);
    }

    @Test
    void aSlingshotAdapterCountsAsAnRdmaPort() {
        SysfsTree node = new SysfsTree(folder.resolve("sys")).write("class/cxi/cxi0/dev", "234:0");

        node.in(sweep("--transport ucx --network rdma").ranks(2))
                .env("UCX_TLS", "tcp,self")
                .run()
                .isRefused(3, "although the RDMA port cxi0 is up", "UCX_TLS=tcp,self");
        assertThat(node.in(Launch.bench("doctor")).run().out()).containsPattern("Slingshot +cxi0");
    }

    /** Ranks 0 and 2 are no neighbours in a ring, and the only two that have no shared memory between them. */
    @Test
    void onePairOnTcpIsEnough() {
        sweep("--transport ucx --network rdma")
                .ranks(4)
                .inEachRank("case $rank in 0) export UCX_TLS=sysv,tcp,self;; 2) export UCX_TLS=posix,tcp,self;; esac")
                .run()
                .isRefused(3, "TCP would carry");
    }

    @ParameterizedTest
    @ValueSource(strings = {"locate", "overhead"})
    void everyCommandThatMeasuresComparesItsRanksAndRefusesTcp(String command) {
        Outcome outcome = Launch.bench(command + " --transport ucx --network rdma")
                .ranks(2)
                .env("UCX_TLS", "tcp,self")
                .inEachRank("[ $rank = 0 ] || export UCX_RNDV_THRESH=8k")
                .run()
                .isRefused(3, "TCP would carry");

        assertThat(outcome.warnings())
                .anyMatch(warning -> warning.matches(".*the ranks differ.*rank 1 on .* has UCX_RNDV_THRESH=8k"));
    }

    @Test
    void aBridgeWithOneAddressOnEveryHostIsLeftOut() {
        String docker = "ip link add docker0 up type veth peer name container; ip link set container up;"
                + " ip address add 172.17.0.1/16 dev docker0; unset OMPI_MCA_btl_tcp_if_include UCX_NET_DEVICES";

        sweep("--transport ob1 --startup-timeout 40 -T 40")
                .onFourHosts()
                .inEachRank(
                        docker + "; . '" + Path.of("../scripts/sites/efa.env").toAbsolutePath() + "'")
                .run()
                .exits(0);
        assertThat(result().network()).isEqualTo(Network.TCP);
        assertThat(result().settings()).containsEntry("FI_PROVIDER", "efa");
        sweep("--transport ucx --startup-timeout 40 -T 40")
                .onFourHosts()
                .inEachRank(docker)
                .run()
                .exits(0);
        assertThat(result().network()).isEqualTo(Network.TCP);

        assertThat(Launch.bench("doctor -T 40")
                        .onFourHosts()
                        .inEachRank(docker)
                        .run()
                        .exits(0)
                        .out())
                .contains("No findings among 4 ranks on 4 hosts");
    }

    /** Two hosts choose in a file, and two in a variable. Open MPI refuses a list to leave out beside either. */
    @Test
    void theSitesOwnChoiceOfInterfacesStands() throws IOException {
        Files.createDirectory(folder.resolve(".openmpi"));
        Files.writeString(folder.resolve(".openmpi/mca-params.conf"), "btl_tcp_if_include = eth0\n");

        Outcome outcome = sweep("--transport ob1")
                .onFourHosts()
                .inEachRank(
                        "ip link add docker0 type bridge; [ $rank -ge 2 ] || { unset OMPI_MCA_btl_tcp_if_include; export HOME="
                                + folder + "; }")
                .run()
                .exits(0);

        assertThat(outcome.err()).doesNotContain("btl_tcp_if_exclude");
        assertThat(result().network()).isEqualTo(Network.TCP);
    }

    private SysfsTree node() {
        return new SysfsTree(folder.resolve("sys")).adapter("mlx5_0", "400 Gb/sec (4X NDR)");
    }

    private Launch sweep(String words) {
        return Launch.bench(QUICK + words + " --output", folder.resolve("run.json"));
    }

    private RunResult result() {
        return Outcome.result(folder.resolve("run.json"));
    }
}
