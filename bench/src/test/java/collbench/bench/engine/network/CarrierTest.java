package collbench.bench.engine.network;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.engine.network.Carrier.Seen;
import collbench.core.result.Network;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CarrierTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            # library, TCP,    interfaces, ports,  device open, machines, verdict
            RDMA,      YES,    YES,        YES,    true,        true,     TCP
            RDMA,      NO,     NO,         NO,     false,       true,     RDMA
            TCP,       UNSURE, UNSURE,     NO,     false,       true,     TCP
            UNKNOWN,   UNSURE, UNSURE,     NO,     true,        true,     UNKNOWN
            UNKNOWN,   NO,     NO,         NO,     true,        true,     RDMA
            UNKNOWN,   NO,     YES,        YES,    true,        true,     RDMA
            UNKNOWN,   NO,     YES,        NO,     true,        true,     UNKNOWN
            UNKNOWN,   NO,     NO,         NO,     false,       true,     UNKNOWN
            UNKNOWN,   NO,     NO,         NO,     false,       false,    SHARED_MEMORY
            UNKNOWN,   NO,     NO,         NO,     true,        false,    SHARED_MEMORY
            UNKNOWN,   NO,     NO,         YES,    true,        false,    RDMA
            UNKNOWN,   NO,     NO,         UNSURE, true,        false,    WITHIN_HOST
            """)
    void followsTheEvidence(
            Network library, Seen tcp, Seen interfaces, Seen ports, boolean open, boolean machines, Carrier verdict) {
        assertThat(Carrier.of(library, new Carrier.Evidence(tcp, interfaces, ports, open), machines))
                .isEqualTo(verdict);
    }

    /** The readings are those before and after two operations, and before and after a rest. */
    @ParameterizedTest
    @CsvSource({"0 100 100 200 200 200, YES", "0 900 900 901, NO", "0 100 200 300 400 500, UNSURE", "0 -1 0 100, UNSURE"
    })
    void anotherJobsTrafficIsNotTakenForOurs(String readings, Seen expected) {
        Iterator<OptionalLong> totals = Stream.of(readings.split(" "))
                .map(text -> text.equals("-1") ? OptionalLong.empty() : OptionalLong.of(Long.parseLong(text)))
                .iterator();
        TrafficCounter counter = new TrafficCounter(totals::next);
        for (int run = 0; run < 2; run++) {
            counter.start();
            counter.stop();
        }

        assertThat(counter.reachedByUs(100)).isEqualTo(expected);
    }

    @Test
    void theHostThatHasFallenBackComesFirst() {
        List<NetworkFaults.Host> hosts = IntStream.range(0, 64)
                .mapToObj(i -> i == 40
                        ? new NetworkFaults.Host("n40", true, 63, "", "mlx5_0:1")
                        : new NetworkFaults.Host("n" + i, true, 1, "mlx5_0:1", ""))
                .toList();

        assertThat(new NetworkFaults(hosts, "ucx", List.of()).tcp("carries"))
                .startsWith(
                        "TCP carries the data of n40, n0, n1, n2 and 60 more: the RDMA port mlx5_0:1 is down on n40;");
    }
}
