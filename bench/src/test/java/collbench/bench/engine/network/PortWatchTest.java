package collbench.bench.engine.network;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.testing.SysfsTree;
import collbench.core.job.SingleProcess;
import collbench.core.result.PortCounters;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            h100     | 10 | mlx5_0     | req_transport_retries_exceeded | out_of_buffer
            h100     | 10 | mlx5_1     | rx_icrc_encapsulated           | np_cnp_sent
            b200     | 8  | mlx5_7     | local_ack_timeout_err          | rnr_nak_retry_err
            efa      | 4  | rdmap16s27 | rx_drops                       | rx_pkts
            efa      | 4  | rdmap16s27 | retrans_timeout_events         | rdma_write_bytes
            broadcom | 9  | bnxt_re3   | to_retransmits                 | rnr_naks_rcvd
            broadcom | 9  | bnxt_re3   | rx_roce_discards               | rx_cnp_pkts
            softRoce | 1  | rxe0       | completer_retry_err            | ack_deferred
            softRoce | 1  | rxe0       | send_err                       | sent_pkts
            softRoce | 1  | rxe0       | link_downed                    | rcvd_rnr_err
            """)
    void everyKindOfNodeShowsItsLossesAndNotItsWork(String node, int ports, String device, String loss, String work) {
        SysfsTree tree = new SysfsTree(root);
        switch (node) {
            case "h100" -> tree.h100();
            case "b200" -> tree.b200();
            case "efa" -> tree.efa();
            case "broadcom" -> tree.broadcom();
            default -> tree.softRoce();
        }
        PortWatch watch = new PortWatch(tree.sysfs(), true);
        // The largest value of InfiniBand's link_downed, but of no driver's own counter.
        tree.set(device, "hw_counters/" + loss, 255).set(device, "hw_counters/" + work, 1000);

        assertThat(read(watch))
                .hasSize(ports)
                .filteredOn(port -> !port.moved().isEmpty())
                .containsExactly(new PortCounters("node1", device, 1, Map.of(loss, 255L), List.of()));
        assertThat(PortWatch.warning(read(watch)).orElseThrow()).endsWith(device + ":1 " + loss + " +255");
    }

    @Test
    void retransmissionsAreStoredWithoutAWarning() {
        SysfsTree tree = new SysfsTree(root).efa();
        PortWatch watch = new PortWatch(tree.sysfs(), true);
        tree.set("rdmap16s27", "hw_counters/retrans_pkts", 12);

        assertThat(read(watch)).extracting(PortCounters::moved).contains(Map.of("retrans_pkts", 12L));
        assertThat(PortWatch.warning(read(watch))).isEmpty();
    }

    @Test
    void aCounterMayHaveSpacesInItsName() {
        SysfsTree tree =
                new SysfsTree(root).set("irdma0", "state", "4: ACTIVE").set("irdma0", "hw_counters/CRC errors", 1);
        PortWatch watch = new PortWatch(tree.sysfs(), true);
        tree.set("irdma0", "hw_counters/CRC errors", 4);

        assertThat(read(watch)).extracting(PortCounters::moved).containsExactly(Map.of("CRC errors", 3L));
    }

    @Test
    void aPortThatIsDownOrShowsNoCountersIsNotCalledClean() {
        SysfsTree tree = new SysfsTree(root).adapter("mlx5_0", HDR).set("mlx5_0", "state", "1: DOWN");
        tree.set("mlx5_1", "state", "4: ACTIVE").set("mlx5_1", "counters/symbol_error", "N/A (no PMA)");

        assertThat(read(new PortWatch(tree.sysfs(), true))).isEmpty();
    }
}
