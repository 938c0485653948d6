package collbench.bench.testing;

import collbench.bench.node.Sysfs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A folder laid out as the kernel's Documentation/ABI/stable/sysfs-class-infiniband says, with the nodes that sites have. */
public record SysfsTree(Path root) {
    private static final String NDR = "400 Gb/sec (4X NDR)";
    private static final String CONNECTX_7 = "MT4129";
    private static final String MLX5_COUNTERS = """
            symbol_error link_error_recovery link_downed port_rcv_errors port_rcv_remote_physical_errors
            port_rcv_switch_relay_errors port_xmit_discards port_xmit_constraint_errors port_rcv_constraint_errors
            local_link_integrity_errors excessive_buffer_overrun_errors VL15_dropped port_xmit_wait
            port_xmit_data port_rcv_data port_xmit_packets port_rcv_packets""";
    private static final String MLX5_HW_COUNTERS = """
            rx_write_requests rx_read_requests out_of_buffer out_of_sequence duplicate_request rnr_nak_retry_err
            packet_seq_err implied_nak_seq_err local_ack_timeout_err req_cqe_flush_error req_transport_retries_exceeded
            roce_adp_retrans roce_adp_retrans_to np_cnp_sent rp_cnp_handled rx_icrc_encapsulated""";
    private static final String EFA_HW_COUNTERS = """
            tx_bytes tx_pkts rx_bytes rx_pkts rx_drops send_bytes recv_bytes rdma_read_bytes rdma_read_wr_err
            rdma_write_bytes rdma_write_wr_err retrans_bytes retrans_pkts retrans_timeout_events
            unresponsive_remote_events impaired_remote_conn_events""";
    private static final String BNXT_RE_HW_COUNTERS = """
            active_qps rx_pkts rx_bytes tx_pkts tx_bytes rx_roce_errors rx_roce_discards tx_roce_errors tx_roce_discards
            to_retransmits seq_err_naks_rcvd max_retry_exceeded rnr_naks_rcvd missing_resp dup_req oos_drop_count
            rx_out_of_buffer rx_cnp_pkts""";
    private static final String RXE_HW_COUNTERS = """
            sent_pkts rcvd_pkts duplicate_request out_of_seq_request rcvd_rnr_err send_rnr_err rcvd_seq_err ack_deferred
            retry_exceeded_err retry_rnr_exceeded_err completer_retry_err send_err link_downed rdma_sends rdma_recvs""";

    /** Eight ConnectX-7 on InfiniBand, and two dual-port ConnectX-6 on Ethernet: mlx5_1 and 7 are up, 2 and 8 not cabled. */
    public SysfsTree h100() {
        for (int i : List.of(0, 3, 4, 5, 6, 9, 10, 11)) {
            mlx5("mlx5_" + i, CONNECTX_7, "MT_0000000838", "28.39.2048", "InfiniBand", NDR);
        }
        for (int i : List.of(1, 2, 7, 8)) {
            mlx5("mlx5_" + i, "MT4125", "MT_0000000359", "22.39.2048", "Ethernet", "100 Gb/sec (4X EDR)");
        }
        return down("mlx5_2").down("mlx5_8");
    }

    /** Eight ConnectX-7 on InfiniBand, mlx5_0 to 7, and the four ports of the one that manages the NVSwitches, 8 to 11. */
    public SysfsTree b200() {
        for (int i = 0; i < 8; i++) {
            mlx5("mlx5_" + i, CONNECTX_7, "MT_0000000838", "28.43.2026", "InfiniBand", NDR);
        }
        for (int i = 8; i < 12; i++) {
            mlx5("mlx5_" + i, CONNECTX_7, "MT_0000001121", "28.47.2526", "InfiniBand", "100 Gb/sec (2X HDR)");
        }
        return this;
    }

    /** The four EFA devices of an AWS p4d. They tell no model, no link layer, and none of InfiniBand's counters. */
    public SysfsTree efa() {
        for (String device : List.of("rdmap16s27", "rdmap32s27", "rdmap144s27", "rdmap160s27")) {
            port(device, "Unknown", "100 Gb/sec (4X EDR)").zero(device, "hw_counters", EFA_HW_COUNTERS);
            attribute(device, "fw_ver", "0.0.0.0").attribute(device, "device/device", "0xefa0");
        }
        return write("module/efa/version", "2.15.0g");
    }

    /** Eight Thor 2 on RoCE, bnxt_re0 to 7, and a slower adapter for the front end, which the driver describes alike. */
    public SysfsTree broadcom() {
        for (int i = 0; i < 9; i++) {
            String device = "bnxt_re" + i;
            port(device, "Ethernet", i < 8 ? NDR : "100 Gb/sec (4X EDR)");
            zero(device, "hw_counters", BNXT_RE_HW_COUNTERS).attribute(device, "fw_ver", "230.2.36.0");
            attribute(device, "hca_type", "Broadcom NetXtreme-C/E RoCE Driver HCA");
            attribute(device, "device/device", i < 8 ? "0x1760" : "0x1750");
        }
        return this;
    }

    /** One software device, rxe0. */
    public SysfsTree softRoce() {
        return port("rxe0", "Ethernet", "2.5 Gb/sec (1X SDR)").zero("rxe0", "hw_counters", RXE_HW_COUNTERS);
    }

    /** Port 1 of an InfiniBand adapter, up, with all its counters at 0. */
    public SysfsTree adapter(String device, String rate) {
        write("class/infiniband/" + device + "/hca_type", "MT4123");
        write("class/infiniband/" + device + "/fw_ver", "20.39.1002");
        port(device, "InfiniBand", rate);
        for (String counter :
                List.of("symbol_error", "link_downed", "port_rcv_errors", "port_xmit_discards", "port_xmit_data")) {
            set(device, "counters/" + counter, 0);
        }
        return this;
    }

    /** As without a cable. */
    public SysfsTree down(String device) {
        boolean infiniBand = sysfs().allPorts().stream()
                .anyMatch(
                        port -> port.device().equals(device) && port.linkLayer().equals("InfiniBand"));
        return set(device, "state", "1: DOWN")
                .set(device, "phys_state", infiniBand ? "2: Polling" : "3: Disabled")
                .set(device, "rate", infiniBand ? "10 Gb/sec (4X SDR)" : "40 Gb/sec (4X QDR)");
    }

    /** Of the device, where {@link #set} is for its port. */
    public SysfsTree attribute(String device, String file, Object value) {
        return write("class/infiniband/" + device + "/" + file, value);
    }

    public SysfsTree set(String device, String file, Object value) {
        return write("class/infiniband/" + device + "/ports/1/" + file, value);
    }

    public SysfsTree write(String file, Object value) {
        try {
            Files.createDirectories(root.resolve(file).getParent());
            Files.writeString(root.resolve(file), value + "\n");
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Sysfs sysfs() {
        return new Sysfs(root);
    }

    public Launch in(Launch launch) {
        return launch.javaFlag("-Dcollbench.sysfs=" + root);
    }

    private void mlx5(String device, String model, String board, String firmware, String linkLayer, String rate) {
        attribute(device, "hca_type", model)
                .attribute(device, "board_id", board)
                .attribute(device, "fw_ver", firmware);
        port(device, linkLayer, rate)
                .zero(device, "counters", MLX5_COUNTERS)
                .zero(device, "hw_counters", MLX5_HW_COUNTERS);
    }

    private SysfsTree port(String device, String linkLayer, String rate) {
        set(device, "state", "4: ACTIVE").set(device, "phys_state", "5: LinkUp");
        return set(device, "link_layer", linkLayer).set(device, "rate", rate);
    }

    private SysfsTree zero(String device, String group, String counters) {
        for (String counter : counters.split("\\s", -1)) {
            set(device, group + "/" + counter, 0);
        }
        return this;
    }
}
