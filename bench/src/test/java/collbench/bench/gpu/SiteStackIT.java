package collbench.bench.gpu;

import static collbench.bench.gpu.GpuLaunches.isRefused;
import static collbench.bench.gpu.GpuLaunches.validates;
import static collbench.bench.gpu.StandIn.HOST_CUDA;
import static collbench.bench.gpu.StandIn.HOST_HIP;
import static collbench.bench.gpu.StandIn.PLUGINS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import collbench.bench.testing.Launch;
import collbench.bench.testing.Outcome;
import collbench.core.host.Libc;
import collbench.core.result.Network;
import collbench.core.result.Point;
import collbench.core.result.RankInfo;
import collbench.core.result.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** NCCL and RCCL as sites set them up: with plugins, settings in files, several builds, and hosts that differ. */
class SiteStackIT {
    private static final String QUICK = " -b 4K -e 4K -n 1 --tail-samples 0";

    @TempDir
    Path folder;

    @Test
    void theSitesPluginStaysOnAndIsRecorded() {
        RunResult run = result(
                PLUGINS.in(nccl("all_reduce --transport ib --network rdma")).env("STAND_IN_PLUGIN_NAME", "SPCX"));

        assertThat(run.transport()).isEqualTo("ib (SPCX, GPUDirect RDMA)");
        assertThat(run.network()).isEqualTo(Network.RDMA);
        assertThat(run.libraries())
                .containsEntry(
                        "net_plugin_path", PLUGINS.file("lib/libnccl-net.so").toString())
                .containsEntry("nccl_path", HOST_CUDA.file("lib/libnccl.so.2").toString())
                .containsEntry("cuda_path", HOST_CUDA.file("lib/libcuda.so.1").toString());
    }

    @Test
    void aPluginThatNcclsFileNamesIsUsedAndAnUnknownNameIsKept() throws IOException {
        Path plugin = Files.copy(PLUGINS.file("lib/libnccl-net.so"), folder.resolve("site.so"));
        Path file = Files.writeString(folder.resolve("nccl.conf"), "NCCL_NET_PLUGIN=" + plugin + "\n");

        RunResult run = result(
                nccl("all_reduce --transport ib").env("NCCL_CONF_FILE", file).env("STAND_IN_PLUGIN_NAME", "Novel-Net"));

        assertThat(run.transport()).isEqualTo("Novel-Net (GPUDirect RDMA)");
        assertThat(run.network()).isEqualTo(Network.UNKNOWN);
        assertThat(run.warnings()).anyMatch(warning -> warning.startsWith("--transport ib is not verified"));
        assertThat(run.libraries()).containsEntry("net_plugin_path", plugin.toString());
        assertThat(run.settings()).containsEntry("NCCL_NET_PLUGIN", plugin.toString());
    }

    @Test
    void anUnknownNetworkIsRefusedWhereRdmaIsRequired() {
        isRefused(
                PLUGINS.in(nccl("all_reduce --network rdma")).env("STAND_IN_PLUGIN_NAME", "Novel-Net"),
                3,
                "nothing shows what carries the data of " + Libc.hostname(),
                "Novel-Net");
    }

    @Test
    void ncclsFileIsNotOverridden() throws IOException {
        Path file = Files.writeString(folder.resolve("nccl.conf"), "NCCL_IB_DISABLE=1\n");

        isRefused(nccl("--transport ib").env("STAND_IN_NETWORK", "IB").env("NCCL_CONF_FILE", file), 3, "chose Socket");
    }

    @Test
    void rcclFindsItsOwnOfiPlugin() throws IOException {
        Files.copy(PLUGINS.file("lib/librccl-net-ofi.so"), folder.resolve("librccl-net-ofi.so"));

        RunResult run = result(asHosts(HOST_HIP, 2, "all_reduce --backend rccl --transport ofi")
                .libraryFolder(folder)
                .env("STAND_IN_PLUGIN_NAME", "Libfabric")
                .env("FI_PROVIDER", "cxi"));

        assertThat(run.transport()).isEqualTo("ofi (cxi, GPUDirect RDMA)");
        assertThat(run.libraries()).containsEntry("net_plugin_path", folder + "/librccl-net-ofi.so");
    }

    @Test
    void ofTwoRcclBuildsTheLoadersChoiceIsMeasured() throws IOException {
        Path own = Files.copy(HOST_HIP.file("lib/librccl.so.1"), folder.resolve("librccl.so.1"));

        RunResult run = result(HOST_HIP.in(sweep("all_reduce --backend rccl")).libraryFolder(folder));

        assertThat(run.libraries())
                .containsEntry("rccl_path", own.toString())
                .containsEntry("hip_path", HOST_HIP.file("lib/libamdhip64.so.6").toString());
    }

    @Test
    void rcclGetsTheRealTypeAndLogsOnlyTheFirstCall() {
        Outcome outcome =
                validates(HOST_HIP.in(sweep("all_gather --backend rccl")).env("STAND_IN_TRACE", 1));

        assertThat(outcome.err()
                        .lines()
                        .filter(line -> line.startsWith("all_gather of"))
                        .distinct())
                .containsExactly("all_gather of type 7, logged", "all_gather of type 7, quiet");
        assertThat(outcome.err()).containsOnlyOnce("logged");
    }

    @Test
    void rcclsFatalErrorIsTheCauseAndNotItsLastWarning() {
        Launch launch =
                HOST_HIP.in(sweep("--backend rccl")).env("STAND_IN_FATAL", "HSA_NO_SCRATCH_RECLAIM=1 must be set");

        assertThat(launch.run()
                        .isRefused(3, "HSA_NO_SCRATCH_RECLAIM=1 must be set")
                        .err())
                .doesNotContain("NUMA");
    }

    @Test
    void socketsAreRecordedAsTcpAndRefusedWhereRdmaIsRequired() {
        assertThat(result(nccl("all_gather")).network()).isEqualTo(Network.TCP);
        isRefused(
                nccl("--network rdma"),
                3,
                "--network rdma was asked for, but TCP would carry the data of " + Libc.hostname());
    }

    @Test
    void anAlgorithmNeedOnlySuitTheCollectiveThatIsAskedFor() {
        assertThat(result(nccl("all_gather").env("NCCL_ALGO", "PAT")).transport())
                .isEqualTo("socket");
        isRefused(
                nccl("all_reduce").env("NCCL_ALGO", "PAT"),
                3,
                "cannot run all_reduce",
                "NCCL_ALGO was set to PAT",
                "unset");
    }

    @Test
    void ofAllCollectivesThoseThatTheAlgorithmLacksAreSkipped() {
        RunResult run = result(nccl("all").env("NCCL_ALGO", "PAT"));

        assertThat(run.skipped())
                .extracting(skip -> skip.what().split(" ", 2)[0])
                .containsExactlyInAnyOrder("all_reduce", "broadcast", "reduce");
        assertThat(run.points()).extracting(Point::collective).contains("all_gather", "reduce_scatter", "sendrecv");
    }

    @Test
    void aRefusedCallLeavesNoGroupOpen() {
        assertThat(result(HOST_CUDA.in(sweep("all -g 2")).env("NCCL_ALGO", "Tree"))
                        .points())
                .extracting(Point::collective)
                .contains("alltoall");
    }

    /** Up to 2.21 the ranks wait for each other inside the library's start, and later in the first call. */
    @ParameterizedTest
    @ValueSource(ints = {22105, 22809})
    void aHostThatFallsBackToSocketsIsNamed(int version) {
        isRefused(
                HOST_HIP.in(sweep("--backend rccl"))
                        .onFourHosts()
                        .env("STAND_IN_NCCL_VERSION", version)
                        .inEachRank("export NCCL_HOSTID=$rank; [ $rank = 2 ] || export STAND_IN_NETWORK=IB"),
                3,
                "RCCL chose Socket on node3, and IB on node1, node2, node4");
    }

    @Test
    void aRankWhoseLibraryCannotStartLeavesNoneWaiting() {
        isRefused(nccl("").inEachRank("[ $rank = 0 ] || export NCCL_NET=IB"), 3, "network IB not found");
    }

    @Test
    void sendrecvAloneTellsNcclOfItsTwoPeersAndEveryCommunicatorIsFreed() {
        Outcome outcome = validates(HOST_CUDA
                .in(sweep("all_reduce,sendrecv --backend nccl -g 3 -R 1"))
                .env("STAND_IN_NCCL_VERSION", 23007)
                .env("NCCL_DEBUG", "INFO"));

        assertThat(outcome.out().lines().filter(line -> line.contains("Using network")))
                .hasSize(6);
        assertThat(outcome.out().lines().filter(line -> line.endsWith("maxP2pPeers = 2")))
                .hasSize(3);
        assertThat(outcome.out().lines().filter(line -> line.endsWith("Destroy COMPLETE")))
                .hasSize(6);
    }

    @Test
    void aSlowStartIsNoTimeoutAndTheVersionIsPrintedOnce() {
        Outcome outcome = validates(
                nccl("all_reduce -T 2").env("STAND_IN_INIT_SECONDS", 5).env("NCCL_DEBUG", "WARN"));

        assertThat(outcome.out()).containsOnlyOnce("NCCL version");
    }

    @Test
    void containersWithOneNameOnTwoMachinesAreTwoHosts() {
        assumeTrue(
                System.getProperty("user.name").equals("root") || "true".equals(System.getenv("CI")),
                "mounting needs root");
        String ownBootId =
                "cat /proc/sys/kernel/random/uuid >$0/$rank; mount --bind $0/$rank /proc/sys/kernel/random/boot_id";
        RunResult run = result(HOST_CUDA
                .in(sweep("all_reduce --backend nccl").ranks(2))
                .env("NCCL_TESTS_DEVICE", 0)
                .env("STAND_IN_NETWORK", "IB")
                .wrapped(
                        "unshare",
                        "--mount",
                        "sh",
                        "-c",
                        "rank=$OMPI_COMM_WORLD_RANK; " + ownBootId + "; exec \"$@\"",
                        folder.toString()));

        assertThat(run.devices())
                .extracting(RankInfo::host)
                .containsExactly(Libc.hostname() + "#1", Libc.hostname() + "#2");
        assertThat(run.warnings()).noneMatch(warning -> warning.contains("share"));
    }

    private Launch sweep(String words) {
        return Launch.bench(words + QUICK + " --output", folder.resolve("run.json"));
    }

    private Launch nccl(String words) {
        return asHosts(HOST_CUDA, 2, words + " --backend nccl");
    }

    private Launch asHosts(StandIn library, int ranks, String words) {
        return library.in(sweep(words).ranks(ranks)).inEachRank("export NCCL_HOSTID=$rank");
    }

    private RunResult result(Launch launch) {
        validates(launch);
        return Outcome.result(folder.resolve("run.json"));
    }
}
