package collbench.bench.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.testing.SysfsTree;
import collbench.core.job.SingleProcess;
import collbench.core.result.PortCounters;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PortWatchTest {
    private static final String HDR = "200 Gb/sec (4X HDR)";

    @TempDir
    Path root;

    private static List<PortCounters> read(PortWatch watch) {
        return watch.gather(new SingleProcess().job(), "node1");
    }

    @Test
    void storesHowErrorCountersMovedAndNotTraffic() {
        SysfsTree tree = new SysfsTree(root).adapter("mlx5_0", HDR).adapter("mlx5_1", HDR);
        tree.set("mlx5_0", "counters/symbol_error", 40).set("mlx5_0", "hw_counters/packet_seq_err", 1);
        PortWatch watch = new PortWatch(tree.sysfs(), true);
        tree.set("mlx5_0", "counters/symbol_error", 47).set("mlx5_0", "hw_counters/packet_seq_err", 3);
        tree.set("mlx5_1", "counters/port_xmit_data", 1L << 40);

        assertThat(read(watch))
                .containsExactly(
                        new PortCounters(
                                "node1", "mlx5_0", 1, Map.of("symbol_error", 7L, "packet_seq_err", 2L), List.of()),
                        new PortCounters("node1", "mlx5_1", 1, Map.of(), List.of()));
        assertThat(PortWatch.warning(read(watch)).orElseThrow()).contains("node1 mlx5_0:1 symbol_error +7");
    }

    @Test
    void aCounterThatIsFullOrWasResetDoesNotMislead() {
        SysfsTree tree = new SysfsTree(root).adapter("mlx5_0", HDR);
        tree.set("mlx5_0", "counters/link_downed", 255).set("mlx5_0", "counters/port_rcv_errors", 900);
        PortWatch watch = new PortWatch(tree.sysfs(), true);
        tree.set("mlx5_0", "counters/port_rcv_errors", 2);

        assertThat(read(watch))
                .containsExactly(
                        new PortCounters("node1", "mlx5_0", 1, Map.of("port_rcv_errors", 2L), List.of("link_downed")));
    }

    @Test
    void aPortThatIsDownOrShowsNoCountersIsNotCalledClean() {
        SysfsTree tree = new SysfsTree(root).adapter("mlx5_0", HDR).set("mlx5_0", "state", "1: DOWN");
        tree.set("mlx5_1", "state", "4: ACTIVE").set("mlx5_1", "counters/symbol_error", "N/A (no PMA)");

        assertThat(read(new PortWatch(tree.sysfs(), true))).isEmpty();
    }
}
