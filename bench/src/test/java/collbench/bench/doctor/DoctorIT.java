package collbench.bench.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.gpu.StandIn;
import collbench.bench.testing.Launch;
import collbench.bench.testing.Outcome;
import collbench.bench.testing.Programs;
import collbench.bench.testing.SysfsTree;
import collbench.core.host.Libc;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DoctorIT {
    @TempDir
    Path folder;

    /** The host's own ports and library path are not what is tested. */
    private Launch doctor(String words) {
        return new SysfsTree(folder).in(Launch.bench("doctor " + words)).env("LD_LIBRARY_PATH", "");
    }

    private static List<String> findings(Outcome outcome) {
        return outcome.out().lines().filter(line -> line.matches("\\d+\\. .*")).toList();
    }

    @Test
    void aSoundJobRaisesNothingAndIsDescribedOnce() {
        Outcome outcome = doctor("").ranks(2).run().exits(0);

        assertThat(outcome.out())
                .containsOnlyOnce("Installed")
                .contains("Open MPI v", "ucx_info", "No findings among 2 ranks on 1 host.");
    }

    @Test
    void findsTheThreeMistakesInAPublishedRecipeAndNothingElse() {
        SysfsTree tree = new SysfsTree(folder);
        IntStream.range(0, 8)
                .forEach(i ->
                        tree.adapter("mlx5_" + i, "400 Gb/sec (4X NDR)").set("mlx5_" + i, "link_layer", "Ethernet"));
        Launch launch = doctor("")
                .env(
                        "UCX_NET_DEVICES",
                        IntStream.range(0, 8).mapToObj(i -> "mlx5_" + i + ":1").collect(Collectors.joining(",")));
        for (String setting : """
                CUDA_VISIBLE_DEVICE=0,1,2,3,4,5,6,7 UCX_RC_VERBS_SL=2; LD_LIBRARY_PATH=/usr/lib/x86_64-gnu:/usr/lib
                OMPI_MCA_pml=ucx OMPI_MCA_btl=^openib OMPI_MCA_coll=^hcoll OMPI_MCA_coll_hcoll_enable=0 PMIX_MCA_gds=hash
                UCX_TLS=all UCX_MEMTYPE_CACHE=n UCX_IB_GID_INDEX=3 UCX_IB_SL=2 UCX_IB_GPU_DIRECT_RDMA=1
                UCX_IB_PCI_RELAXED_ORDERING=on UCX_MAX_RNDV_RAILS=2 UCX_RNDV_SCHEME=get_zcopy UCX_RNDV_THRESH=8192
                NVSHMEM_DISABLE_CUDA_VMM=1""".split("\\s", -1)) {
            launch.env(setting.split("=", 2)[0], setting.split("=", 2)[1]);
        }

        // The ports are made up, but the limit is this machine's.
        assertThat(findings(launch.run().exits(1)))
                .filteredOn(finding -> !finding.contains("locked memory"))
                .containsExactly(
                        "1. CUDA_VISIBLE_DEVICE is misspelt, so it does nothing",
                        "2. UCX_RC_VERBS_SL='2;' is malformed: it has a stray character",
                        "3. LD_LIBRARY_PATH names /usr/lib/x86_64-gnu, which does not exist");
    }

    @Test
    void aB200UnderHydraHasOnlyItsOwnMistake() {
        new SysfsTree(folder).b200().down("mlx5_9");
        Outcome outcome = doctor("")
                .env("NCCL_IB_HCA", "^=mlx5_8,^=mlx5_14")
                .ranks(2)
                .wrapped("sh", "-c", "export MPIR_CVAR_CH3_INTERFACE_HOSTNAME=n$$ I_MPI_PIN_INFO=x$$; exec \"$@\"", "-")
                .run()
                .exits(1);

        assertThat(outcome.out()).containsPattern("mlx5_8:1 +manages switches");
        assertThat(findings(outcome))
                .filteredOn(finding -> !finding.contains("locked memory"))
                .containsExactly("1. NCCL_IB_HCA='^=mlx5_8,^=mlx5_14' is malformed");
    }

    @Test
    void hearsFromEveryRankWhenTheSettingsKeepMpiFromStarting() {
        Outcome outcome = doctor("")
                .ranks(3, "-x", "OMPI_MCA_pml=nosuch", "-x", "UCX_LOG_LEVEL=loud")
                .wrapped("sh", "-c", "[ $OMPI_COMM_WORLD_RANK = 0 ] || export NCCL_DEBUG=LOUD; exec \"$@\"", "-")
                .run()
                .exits(1);

        String others = "ranks 1-2 on " + Libc.hostname();
        assertThat(findings(outcome))
                .satisfiesExactly(
                        first -> assertThat(first).contains("UCX_LOG_LEVEL='loud' is malformed"),
                        second -> assertThat(second).contains("OMPI_MCA_pml='nosuch' names the component"),
                        third -> assertThat(third).contains(others + ": NCCL_DEBUG='LOUD' is malformed"),
                        fourth ->
                                assertThat(fourth).contains("has no NCCL_DEBUG; " + others + " have NCCL_DEBUG=LOUD"));
    }

    @Test
    void aRankThatNeverComesDoesNotMakeItHang() {
        Outcome outcome = doctor("-T 1")
                .ranks(2)
                .wrapped("sh", "-c", "[ $OMPI_COMM_WORLD_RANK = 0 ] || exec sleep 100; exec \"$@\"", "-")
                .run()
                .exits(1);

        assertThat(findings(outcome)).singleElement().asString().contains("not all of them answered within 1 s");
    }

    @Test
    void onAGpuHostItAsksNcclForItsNamesAndMpiForItsSupport() throws IOException {
        Outcome outcome = StandIn.HOST_HIP
                .in(doctor(""))
                .env("NCCL_DEBUG_FILE", folder.resolve("log"))
                .env("NCCL_TESTS_SPLIT", "MOD")
                .env("NCCL_CONF_FILE", Files.writeString(folder.resolve("nccl.conf"), "NCCL_NVLS_ENABLE=1\n"))
                .run()
                .exits(1);

        assertThat(outcome.out()).contains("rccl on rocm memory", "in nccl.conf or rccl.conf");
        assertThat(findings(outcome))
                .anyMatch(finding -> finding.contains("NCCL_NVLS_ENABLE='1' does nothing: RCCL 2.27.7"))
                .anyMatch(finding -> finding.contains("NCCL_TESTS_SPLIT 'MOD' must be"))
                .noneMatch(finding -> finding.matches(".*NCCL_(DEBUG|TESTS).* does nothing.*"));
        // Debian 13's UCX has ROCm's transports, and Debian 12's does not.
        boolean inUcx = Programs.start(new ProcessBuilder("sh", "-c", "ucx_info -c"))
                .await()
                .out()
                .contains("UCX_ROCM_");
        assertThat(findings(outcome))
                .filteredOn(finding -> finding.contains("has no rocm support"))
                .hasSize(inUcx ? 0 : 1);
    }
}
