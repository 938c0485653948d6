package collbench.bench.node;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import collbench.core.backend.NativeCall;
import collbench.core.host.Libc;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.locks.LockSupport;

/** Running totals of the bytes that have crossed a network. Each is empty where the kernel does not tell. */
public record Traffic(Sysfs sysfs) {
    // From linux/tcp.h.
    private static final int IPPROTO_TCP = 6;
    private static final int TCP_INFO = 11;
    private static final int BYTES_ACKED_OFFSET = 120;
    private static final int BYTES_RECEIVED_OFFSET = 128;
    private static final int TCP_INFO_BYTES = 136;

    /** The kernel answers from a cache of a port's {@code hw_counters}, which is good for 10 ms. */
    private static final long HW_COUNTERS_LIFESPAN_NS = 15_000_000;

    /** A port's count of what it has sent, and the bytes that one of it stands for. */
    private record Counter(String file, int unitBytes) {}

    /** InfiniBand's standard one; those of EFA and Broadcom, of Intel, and of AMD; and Soft-RoCE's, in packets. */
    private static final List<Counter> SENT = List.of(
            new Counter("counters/port_xmit_data", 4),
            new Counter("hw_counters/tx_bytes", 1),
            new Counter("hw_counters/ip4OutOctets", 1),
            new Counter("hw_counters/tx_rdma_ucast_bytes", 1),
            new Counter("hw_counters/sent_pkts", 1024));

    /** Both ways, over the TCP connections that this process has open. No other job can add to it. */
    public static OptionalLong ofOwnTcp() {
        NativeCall getsockopt = new NativeCall(Libc.function("getsockopt"), 0, IPPROTO_TCP, TCP_INFO);
        long bytes = 0;
        boolean anyConnection = false;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment info = arena.allocate(TCP_INFO_BYTES, Long.BYTES);
            MemorySegment length = arena.allocate(JAVA_INT);
            getsockopt.set(3, info.address()).set(4, length.address());
            for (int descriptor : Procfs.sockets()) {
                length.set(JAVA_INT, 0, TCP_INFO_BYTES);
                if (getsockopt.set(0, descriptor).invoke(0) == 0 && length.get(JAVA_INT, 0) > 0) {
                    // The first byte is the state, and 1 is "established".
                    anyConnection |= info.get(JAVA_BYTE, 0) == 1;
                    bytes += info.get(JAVA_LONG, BYTES_ACKED_OFFSET) + info.get(JAVA_LONG, BYTES_RECEIVED_OFFSET);
                    info.fill((byte) 0);
                }
            }
        }
        // Kernels before 4.1 and some sandboxes leave the counts at zero.
        return anyConnection && bytes == 0 ? OptionalLong.empty() : OptionalLong.of(bytes);
    }

    /** Sent by anybody through the interfaces of this network namespace, loopback among them. */
    public static OptionalLong ofInterfaces() {
        long[] sent = Sysfs.read(Path.of("/proc/self/net/dev"))
                .lines()
                .filter(line -> line.contains(":"))
                .mapToLong(line -> Long.parseLong(
                        line.substring(line.lastIndexOf(':') + 1).strip().split(" +", -1)[8]))
                .toArray();
        return sent.length == 0
                ? OptionalLong.empty()
                : OptionalLong.of(Arrays.stream(sent).sum());
    }

    /** Sent by anybody through the RDMA ports that are up. */
    public OptionalLong ofRdmaPorts(List<Port> ports) {
        long bytes = 0;
        boolean fresh = false;
        for (Port port : ports) {
            Path folder =
                    sysfs.root().resolve("class/infiniband", port.device(), "ports", Integer.toString(port.number()));
            OptionalLong sent = OptionalLong.empty();
            for (int i = 0; i < SENT.size() && sent.isEmpty(); i++) {
                Counter counter = SENT.get(i);
                if (counter.file.startsWith("hw_") && !fresh) {
                    LockSupport.parkNanos(HW_COUNTERS_LIFESPAN_NS);
                    fresh = true;
                }
                String count = Sysfs.read(folder.resolve(counter.file));
                sent = count.matches("\\d{1,18}") ? OptionalLong.of(Long.parseLong(count) * counter.unitBytes) : sent;
            }
            if (sent.isEmpty()) {
                return sent;
            }
            bytes += sent.getAsLong();
        }
        return ports.isEmpty() ? OptionalLong.empty() : OptionalLong.of(bytes);
    }
}
