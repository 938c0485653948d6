package collbench.bench.engine.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import collbench.core.backend.Job;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Datagrams between the first process's watchdog and the others', for when the job's own library is stuck.
 *
 * <p>Each datagram starts with a random key that the processes learn through the job; any other is dropped. A job on one
 * host listens on loopback alone. Delivery is never assumed, so a blocked port costs only the naming of a rank.
 */
final class SideChannel {
    private static final int KEY_BYTES = 16;
    private static final int LARGEST_DATAGRAM_BYTES = 65_000;

    private final DatagramChannel socket;
    private final Selector selector;
    private final byte[] key;
    private final ByteBuffer incoming = ByteBuffer.allocate(LARGEST_DATAGRAM_BYTES);
    /** Where each process was last heard from. Until the first is heard, every address of its host is tried. */
    private final Map<Integer, List<SocketAddress>> addresses = new ConcurrentHashMap<>();

    private SideChannel(DatagramChannel socket, Selector selector, byte[] key) {
        this.socket = socket;
        this.selector = selector;
        this.key = key;
    }

    static void preload() {
        try (DatagramChannel _ = DatagramChannel.open(StandardProtocolFamily.INET);
                Selector _ = Selector.open()) {
            var _ = Inet4Address.ofLiteral("127.0.0.1");
        } catch (IOException forbidden) {
            // Then open gives none.
        }
    }

    /** Every process calls it together. It is empty where this one may not open a socket. */
    static Optional<SideChannel> open(Job processes) {
        Job node = processes.node();
        boolean oneHost = node.size() == processes.size();
        boolean besideFirst = node.max(processes.member() == 0 ? 1 : 0) == 1;
        node.free();
        byte[] key = processes.broadcast(randomKey());
        Optional<SideChannel> channel = bind(oneHost, key);
        int port = (int) processes.max(
                processes.member() == 0
                        ? channel.map(open -> open.address().getPort()).orElse(0)
                        : 0);
        List<String> mine = oneHost ? List.of() : ownAddresses();
        String offered = new String(processes.broadcast(String.join("\n", mine).getBytes(UTF_8)), UTF_8);
        // An address that this host has too, such as a container bridge's, does not lead to the first host.
        Stream<InetAddress> hosts = besideFirst
                ? Stream.of(Inet4Address.ofLiteral("127.0.0.1"))
                : offered.lines().filter(address -> !mine.contains(address)).map(InetAddress::ofLiteral);
        List<SocketAddress> first = hosts.<SocketAddress>map(host -> new InetSocketAddress(host, port))
                .toList();
        channel.ifPresent(open -> open.addresses.put(0, port == 0 ? List.of() : first));
        return channel;
    }

    InetSocketAddress address() {
        return (InetSocketAddress) socket.socket().getLocalSocketAddress();
    }

    void send(int process, Message message) {
        for (SocketAddress address : addresses.getOrDefault(process, List.of())) {
            try {
                byte[] body = message.toBytes();
                socket.send(
                        ByteBuffer.allocate(KEY_BYTES + body.length)
                                .put(key)
                                .put(body)
                                .flip(),
                        address);
            } catch (IOException unreachable) {
                // The same as a lost datagram.
            }
        }
    }

    /** The next message of this job that has arrived, if any. */
    Optional<Message> poll() {
        try {
            for (SocketAddress sender = socket.receive(incoming.clear());
                    sender != null;
                    sender = socket.receive(incoming.clear())) {
                if (incoming.position() > KEY_BYTES
                        && MessageDigest.isEqual(key, Arrays.copyOf(incoming.array(), KEY_BYTES))) {
                    Message message =
                            Message.fromBytes(Arrays.copyOfRange(incoming.array(), KEY_BYTES, incoming.position()));
                    addresses.put(message.process(), List.of(sender));
                    return Optional.of(message);
                }
            }
        } catch (IOException damaged) {
            // The same as a lost datagram.
        }
        return Optional.empty();
    }

    /** Sleeps until a datagram arrives, at most for so long. */
    void await(long milliseconds) {
        try {
            selector.select(_ -> {}, milliseconds);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Ends the present {@link #await}, or the next. */
    void wake() {
        selector.wakeup();
    }

    private static Optional<SideChannel> bind(boolean oneHost, byte[] key) {
        try {
            DatagramChannel socket = DatagramChannel.open(StandardProtocolFamily.INET);
            socket.bind(new InetSocketAddress(Inet4Address.ofLiteral(oneHost ? "127.0.0.1" : "0.0.0.0"), 0));
            Selector selector = Selector.open();
            socket.configureBlocking(false).register(selector, SelectionKey.OP_READ);
            return Optional.of(new SideChannel(socket, selector, key));
        } catch (IOException forbidden) {
            return Optional.empty();
        }
    }

    private static List<String> ownAddresses() {
        try {
            return NetworkInterface.networkInterfaces()
                    .flatMap(NetworkInterface::inetAddresses)
                    .filter(address -> address instanceof Inet4Address && !address.isLoopbackAddress())
                    .map(InetAddress::getHostAddress)
                    .toList();
        } catch (IOException noNetwork) {
            return List.of();
        }
    }

    /** From the kernel, since starting Java's own generator would take longer than all the rest of this. */
    private static byte[] randomKey() {
        try (InputStream random = Files.newInputStream(Path.of("/dev/urandom"))) {
            return random.readNBytes(KEY_BYTES);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
