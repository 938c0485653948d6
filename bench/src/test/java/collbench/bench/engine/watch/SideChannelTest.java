package collbench.bench.engine.watch;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.core.ExitStatus;
import collbench.core.job.SingleProcess;
import collbench.core.job.Team;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

class SideChannelTest {
    @Test
    void aJobOnOneHostListensOnLoopbackAndHearsOnlyItsOwnRanks() throws IOException {
        Map<Integer, SideChannel> channels = new ConcurrentHashMap<>();
        Team.run(
                new SingleProcess(),
                2,
                job -> Optional.ofNullable(
                        channels.put(job.member(), SideChannel.open(job).orElseThrow())));
        InetSocketAddress first = channels.get(0).address();
        assertThat(first.getAddress().isLoopbackAddress()).isTrue();

        byte[] forged = new Message(Message.Kind.END, 1, 0, List.of(), ExitStatus.TIMEOUT, "").toBytes();
        byte[] withWrongKey =
                ByteBuffer.allocate(16 + forged.length).put(16, forged).array();
        try (DatagramSocket stranger = new DatagramSocket(0, first.getAddress())) {
            stranger.send(new DatagramPacket(withWrongKey, withWrongKey.length, first));
        }
        Message genuine = new Message(Message.Kind.REPORT, 1, 5, List.of(new Position(3, "timing")), ExitStatus.OK, "");
        channels.get(1).send(0, genuine);

        channels.get(0).await(5000);
        assertThat(channels.get(0).poll()).contains(genuine);
        assertThat(channels.get(0).poll()).isEmpty();
    }
}
