package collbench.bench.node;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The counters of an RDMA port that tell of errors and lost packets, by the names in the kernel's drivers. Those of
 * traffic, of congestion control and of a receiver that was not ready are left out: they move on a healthy fabric.
 */
public final class ErrorCounters {
    /** InfiniBand's own, in {@code counters}, with their width in bits: they stop at their largest value. */
    private static final Map<String, Integer> STANDARD = Map.ofEntries(
            Map.entry("symbol_error", 16),
            Map.entry("link_error_recovery", 8),
            Map.entry("link_downed", 8),
            Map.entry("port_rcv_errors", 16),
            Map.entry("port_rcv_remote_physical_errors", 16),
            Map.entry("port_rcv_switch_relay_errors", 16),
            Map.entry("port_xmit_discards", 16),
            Map.entry("port_xmit_constraint_errors", 8),
            Map.entry("port_rcv_constraint_errors", 8),
            Map.entry("local_link_integrity_errors", 4),
            Map.entry("excessive_buffer_overrun_errors", 4),
            Map.entry("VL15_dropped", 16));

    /** The drivers' own, in {@code hw_counters}. */
    private static final Set<String> OF_DRIVERS = names(
            // mlx5, whose names newer bnxt_re drivers use too
            "out_of_sequence, packet_seq_err, local_ack_timeout_err, implied_nak_seq_err, roce_adp_retrans_to",
            "req_transport_retries_exceeded, req_rnr_retries_exceeded, rx_icrc_encapsulated",
            // rxe, which is Soft-RoCE
            "out_of_seq_request, rcvd_seq_err, completer_retry_err, retry_exceeded_err, retry_rnr_exceeded_err",
            "send_err, link_downed",
            // efa
            "rx_drops, rdma_read_wr_err, rdma_write_wr_err, retrans_timeout_events, unresponsive_remote_events",
            "impaired_remote_conn_events",
            // bnxt_re
            "rx_roce_errors, rx_roce_discards, tx_roce_errors, tx_roce_discards, oos_drop_count, seq_err_naks_rcvd",
            "to_retransmits, max_retry_exceeded, missing_resp, bad_resp_err, unrecoverable_err",
            "res_rx_pci_err, res_tx_pci_err",
            // ionic
            "req_rx_pkt_seq_err, req_rx_impl_nak_seq_err, resp_rx_outouf_seq, tx_rdma_ack_timeout",
            "req_tx_retry_excd_err, rx_rdma_mtu_discard_pkts",
            // irdma
            "ip4InDiscards, ip6InDiscards, ip4InTruncatedPkts, ip6InTruncatedPkts, tcpInProtoErrors, InProtoErrors",
            "Nak Sequence Error, Nak Sequence Error Implied, RTO, CRC errors");

    /** Also in {@code hw_counters}. EFA's SRD and adaptive RoCE resend whatever is late, so these need not mean a fault. */
    private static final Set<String> RETRANSMISSIONS = names(
            "retrans_pkts, roce_adp_retrans, duplicate_request, dup_req, tx_rdma_retx_pkts",
            "tcpRetransSegs, RetransSegs");

    private ErrorCounters() {}

    /** Whether a counter explains a slow run, but is no cause for alarm by itself. */
    public static boolean isRetransmission(String counter) {
        return RETRANSMISSIONS.contains(counter);
    }

    /** @param port its folder, which may have either group of counters, or both */
    static Map<String, Long> read(Path port) {
        Map<String, Long> counters =
                read(port.resolve("hw_counters"), name -> OF_DRIVERS.contains(name) || isRetransmission(name));
        counters.putAll(read(port.resolve("counters"), STANDARD::containsKey));
        return counters;
    }

    /** Whether one of InfiniBand's counters can count no further. */
    static boolean saturated(String counter, long value) {
        return STANDARD.containsKey(counter) && value == (1L << STANDARD.get(counter)) - 1;
    }

    /** Soft-RoCE's {@code link_downed} has the name of an 8-bit counter, but 64 bits. */
    static boolean saturated(Path port, String counter, long value) {
        return saturated(counter, value) && Files.exists(port.resolve("counters", counter));
    }

    private static Map<String, Long> read(Path group, Predicate<String> wanted) {
        Map<String, Long> counters = new TreeMap<>();
        for (String name : Sysfs.list(group).stream().filter(wanted).toList()) {
            // A virtual function answers "N/A (no PMA)".
            String value = Sysfs.read(group.resolve(name));
            if (value.matches("\\d{1,18}")) {
                counters.put(name, Long.parseLong(value));
            }
        }
        return counters;
    }

    private static Set<String> names(String... lists) {
        return Stream.of(lists).flatMap(list -> Stream.of(list.split(", "))).collect(Collectors.toUnmodifiableSet());
    }
}
