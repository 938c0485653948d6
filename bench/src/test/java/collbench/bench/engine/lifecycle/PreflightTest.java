package collbench.bench.engine.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.engine.RankAffinity;
import collbench.bench.engine.RankList;
import collbench.bench.testing.SysfsTree;
import collbench.core.result.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PreflightTest {
    private static List<String> differencesAmong1000(IntFunction<Map<String, String>> factsOfRank) {
        return new RankList(IntStream.range(0, 1000)
                        .mapToObj(rank -> "n" + rank / 8)
                        .toList())
                .differences(IntStream.range(0, 1000).mapToObj(factsOfRank).toList());
    }

    private static List<String> warnings(RankAffinity... ranks) {
        return RankAffinity.warnings(List.of(ranks));
    }

    private static List<String> onCores(String... cores) {
        return RankAffinity.warnings(Stream.of(cores)
                .map(list -> new RankAffinity("a", "a", list, ""))
                .toList());
    }

    @Test
    void aThousandRanksGiveALineForEachDivision() {
        List<String> lines = differencesAmong1000(rank -> rank < 8
                ? Map.of("nccl", "2.27.7", "UCX_TLS", "rc", "UCX_IB_SL", "2")
                : Map.of("nccl", rank / 8 == 70 ? "2.18.1" : "2.27.7"));

        assertThat(lines)
                .containsExactly(
                        "the ranks differ: ranks 0-7 on n0 have UCX_IB_SL=2, UCX_TLS=rc; ranks 8-999 on n1, n2, n3, n4 and"
                                + " 120 more have no UCX_IB_SL, no UCX_TLS",
                        "the ranks differ: ranks 0-559, 568-999 on n0, n1, n2, n3 and 120 more have nccl=2.27.7; ranks"
                                + " 560-567 on n70 have nccl=2.18.1");
    }

    @Test
    void aValueForEachRankIsStillOneShortLine() {
        assertThat(differencesAmong1000(rank -> Map.of("NCCL_X", "" + rank)))
                .singleElement()
                .asString()
                .hasSizeLessThan(200);
    }

    @Test
    void givingEachRankItsOwnGpuAndAdapterIsNoDifference() {
        assertThat(differencesAmong1000(
                        rank -> Map.of("CUDA_VISIBLE_DEVICES", "" + rank % 8, "UCX_NET_DEVICES", "mlx5_" + rank % 8)))
                .isEmpty();
        assertThat(differencesAmong1000(rank -> Map.of("UCX_NET_DEVICES", "mlx5_" + (rank < 8 ? 0 : rank % 8))))
                .singleElement()
                .asString()
                .contains("ranks 0-7 on n0 have UCX_NET_DEVICES=mlx5_0;");
    }

    @Test
    void ranksShareACoreOnlyWhenTheyMust() {
        assertThat(onCores("0-3", "0-3", "0-3", "0-3")).isEmpty();
        assertThat(onCores("0", "1", "0-2")).isEmpty();
        assertThat(onCores("0", "1", "1", "2-3")).singleElement().asString().startsWith("ranks 1-2 on a share a core");
        assertThat(onCores("0", "1", "0-1")).singleElement().asString().startsWith("ranks 0-2 on a share a core");
    }

    @Test
    void hardwareThreadsOfOneCoreAreOneCore(@TempDir Path root) {
        SysfsTree tree = new SysfsTree(root);
        for (int cpu = 0; cpu < 4; cpu++) {
            tree.write(
                    "devices/system/cpu/cpu" + cpu + "/topology/thread_siblings_list", cpu % 2 + "," + (cpu % 2 + 2));
        }

        assertThat(tree.sysfs().cores("3").stream()).containsExactly(1);
        assertThat(tree.sysfs().cores("0-3").stream()).containsExactly(0, 1);
    }

    @Test
    void aGpuIsSharedOnlyWithinAHost() {
        RankAffinity first = new RankAffinity("a", "a", "0", "0000:1b:00");

        assertThat(warnings(first, new RankAffinity("b", "b", "0", "0000:1b:00")))
                .isEmpty();
        assertThat(warnings(first, new RankAffinity("a", "b", "0", "0000:1b:00")))
                .isEmpty();
        assertThat(warnings(first, new RankAffinity("a", "a", "1", "0000:1b:00")))
                .singleElement()
                .asString()
                .startsWith("ranks 0-1 on a share a GPU (0000:1b:00)");
    }

    @Test
    void aResultStoresSettingsAndNoKeys() {
        Map<String, String> environment = Map.of(
                "NCCL_IB_PKEY", "1",
                "OMPI_MCA_pml", "ucx",
                "OMPI_MCA_orte_precondition_transports", "x",
                "OMPI_MCA_ess_base_vpid", "3",
                "PMIX_SERVER_URI4", "x",
                "FI_CXI_AUTH_KEY", "x",
                "AWS_SECRET_ACCESS_KEY", "x");

        assertThat(Settings.of(environment)).containsOnlyKeys("NCCL_IB_PKEY", "OMPI_MCA_pml");
    }
}
