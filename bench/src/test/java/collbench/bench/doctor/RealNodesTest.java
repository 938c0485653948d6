package collbench.bench.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.testing.SysfsTree;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is said of the ports of the nodes that sites have, when they are healthy and when one port is not. */
class RealNodesTest {
    private static final String HALF_WIDTH = "200 Gb/sec (2X NDR)";
    private static final List<String> BRIDGE = List.of("mlx5_8", "mlx5_9", "mlx5_10", "mlx5_11");

    private SysfsTree tree;

    @BeforeEach
    void anEmptyNode(@TempDir Path root) {
        tree = new SysfsTree(root);
    }

    private NetworkChecks network() {
        return NetworkChecks.of(tree.sysfs(), List.of("lo"), Long.MAX_VALUE);
    }

    private List<String> problems(String adapters) {
        return network().check(Map.of("NCCL_IB_HCA", adapters)).stream()
                .map(Fault::problem)
                .toList();
    }

    private List<String> problems() {
        return problems("");
    }

    @Test
    void anH100HasEthernetPortsThatWereNeverCabled() {
        tree.h100();
        assertThat(problems()).isEmpty();
        assertThat(problems("mlx5")).isEmpty();
        assertThat(problems("=mlx5_0,mlx5_2")).containsExactly("port mlx5_2:1 is down (DOWN, Disabled)");

        tree.down("mlx5_4");
        assertThat(problems()).containsExactly("port mlx5_4:1 is down (DOWN, Polling)");
    }

    @Test
    void theBridgeOfAB200IsNoFindingAndNoDifferenceInAnyState() {
        tree.b200();
        assertThat(problems()).isEmpty();
        assertThat(network().portsUp()).isEqualTo("8 at 400 Gb/s");

        tree.down("mlx5_8").set("mlx5_9", "state", "2: INIT");
        assertThat(problems()).isEmpty();
        assertThat(problems("mlx5_0,mlx5_8")).isEmpty();
        assertThat(network().portsUp()).isEqualTo("8 at 400 Gb/s");
        assertThat(tree.sysfs().drivers()).containsEntry("rdma_firmware", "28.43.2026");
    }

    @Test
    void aB200PortThatIsAsSlowAsTheBridgeIsStillFound() {
        tree.b200().set("mlx5_3", "rate", "100 Gb/sec (1X NDR)");

        assertThat(problems())
                .containsExactly("port mlx5_3:1 runs at 100 Gb/s, but its neighbour mlx5_0:1 at 400 Gb/s");
    }

    @Test
    void aBridgeOfAnUnknownBoardIsToldByItsMarkOrByBeingUnlikeTheRest() {
        tree.b200();
        BRIDGE.forEach(device -> tree.attribute(device, "board_id", "OEM0000000001"));
        assertThat(problems()).isEmpty();

        BRIDGE.forEach(device -> tree.set(device, "state", "2: INIT"));
        assertThat(problems()).isEmpty();

        tree.set("mlx5_9", "state", "4: ACTIVE").attribute("mlx5_8", "device/vpd", "MN=MLNX:SMDL=SW_MNG:MODL=C7010Z");
        assertThat(problems()).isEmpty();
        assertThat(network().portsUp()).isEqualTo("8 at 400 Gb/s");
    }

    @Test
    void aFabricWithoutASubnetManagerIsFoundThoughTheBridgeIsUp() {
        tree.b200();
        BRIDGE.forEach(device -> tree.attribute(device, "board_id", "OEM0000000001"));
        IntStream.range(0, 8).forEach(i -> tree.set("mlx5_" + i, "state", "2: INIT"));

        assertThat(problems()).hasSize(8).allMatch(problem -> problem.endsWith("is down (INIT, LinkUp)"));
    }

    @Test
    void theSubnetManagersDeviceIsNoPort() {
        tree.h100().adapter("smi0", "200 Gb/sec (1X XDR)").down("smi0");

        assertThat(problems()).isEmpty();
    }

    @Test
    void efaIsSound() {
        tree.efa();

        assertThat(problems()).isEmpty();
        assertThat(network().portsUp()).isEqualTo("4 at 100 Gb/s");
    }

    @Test
    void broadcomsRailsAreComparedWithEachOtherAndNotWithTheFrontEnd() {
        tree.broadcom();
        assertThat(problems()).isEmpty();

        tree.set("bnxt_re2", "rate", HALF_WIDTH).down("bnxt_re5").down("bnxt_re8");
        assertThat(problems())
                .containsExactly(
                        "port bnxt_re2:1 runs at 200 Gb/s, but its neighbour bnxt_re0:1 at 400 Gb/s",
                        "port bnxt_re5:1 is down (DOWN, Disabled)");
    }

    @Test
    void softRoceHasNoSpeedOfItsOwnAndCountsAsDownWhenItIsNamed() {
        tree.softRoce().set("rxe1", "state", "4: ACTIVE").set("rxe1", "link_layer", "Ethernet");
        tree.set("rxe1", "rate", "10 Gb/sec (1X FDR10)");
        assertThat(problems()).isEmpty();

        tree.down("rxe0");
        assertThat(problems("rxe")).isEmpty();
        assertThat(problems("rxe0")).containsExactly("port rxe0:1 is down (DOWN, Disabled)");

        tree.down("rxe1");
        assertThat(problems("rxe")).hasSize(2);
    }
}
