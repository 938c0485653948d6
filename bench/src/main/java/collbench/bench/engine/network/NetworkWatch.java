package collbench.bench.engine.network;

import collbench.bench.engine.Refusal;
import collbench.bench.engine.RunListener;
import collbench.bench.engine.Session;
import collbench.bench.engine.network.Carrier.Seen;
import collbench.bench.node.Port;
import collbench.bench.node.Procfs;
import collbench.bench.node.Sysfs;
import collbench.bench.node.Traffic;
import collbench.core.ExitStatus;
import collbench.core.backend.Allocation;
import collbench.core.backend.Communicator;
import collbench.core.backend.Job;
import collbench.core.backend.Transfers;
import collbench.core.host.Libc;
import collbench.core.host.Machine;
import collbench.core.result.Network;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/**
 * Finds out what carries the data, records it, and refuses TCP where RDMA was asked for. MPI does not tell, and a
 * plugin's name may mislead, so the library's account is held against the traffic of untimed operations. Every worker
 * calls each method together.
 */
public final class NetworkWatch {
    /** Well above what barriers and a launcher send meanwhile. */
    private static final long PROBE_BYTES = 64 << 10;

    private static final long EVIDENT_BYTES = PROBE_BYTES / 4;
    private static final int WATCHED_RUNS = 2;
    /** What a launcher may tell a rank of each peer's address, when the two first connect. */
    private static final long ADDRESS_BYTES = 16 << 10;

    private final Session session;
    private final RunListener listener;
    private final Job group;
    private final Communicator communicator;
    private final boolean rdmaRequired;
    private final boolean acrossMachines;
    private final Sysfs sysfs = Sysfs.ofThisHost();
    private Carrier mine = Carrier.SHARED_MEMORY;
    private long tcpBytes;
    private Carrier told = Carrier.SHARED_MEMORY;

    /** @param rdmaRequired {@code --network rdma} */
    public NetworkWatch(Session session, RunListener listener, boolean rdmaRequired) {
        this.session = session;
        this.listener = listener;
        this.group = session.world().peers();
        this.communicator = session.world().communicator();
        this.rdmaRequired = rdmaRequired;
        String bootId = Machine.bootId();
        long machine = (bootId.isEmpty() ? Libc.hostname() : bootId).hashCode();
        this.acrossMachines = group.max(machine) != -group.max(-machine);
    }

    /**
     * Ends the start-up: records the network, and refuses the wrong one before anything is measured.
     *
     * @param afterFirstCalls whether all that will be measured has been called once, so that NCCL has told its paths
     */
    public void check(boolean afterFirstCalls) {
        session.progress().phase("checking the network");
        Network account = communicator.network();
        boolean noPathOut = acrossMachines && group.max(account == Network.SHARED_MEMORY ? 0 : 1) == 0;
        boolean withProbe = session.job().max(!afterFirstCalls || account == Network.UNKNOWN || noPathOut ? 1 : 0) == 1;
        int size = communicator.size();
        if (withProbe && size > 1) {
            long[] hosts = {session.firstOfHost() ? 1 : 0};
            group.allReduce(hosts, Job.Fold.SUM);
            // The same place on the next host, since some fabrics do not join their rails.
            exchange(List.of(hosts[0] > 1 ? size / (int) hosts[0] : 1));
            // MPI picks a transport for each pair of ranks. Over TCP, trying them all could take many minutes.
            if (rdmaRequired && session.selection().usesMpi() && size > 2 && mine.over(group) != Carrier.TCP) {
                exchange(IntStream.range(1, size).boxed().toList());
            }
        }
        settle("would carry");
        communicator.beginMeasuring();
    }

    /** Runs measurements, whose sizes may take other paths than the probes did. */
    public void during(Runnable measuring) {
        // Under another library, MPI's barriers may take TCP while the data does not.
        TrafficCounter tcp =
                new TrafficCounter(session.selection().usesMpi() ? Traffic::ofOwnTcp : OptionalLong::empty);
        tcp.start();
        measuring.run();
        tcp.stop();
        // Under a split, the barriers also span ranks that exchange no data.
        if (group.size() == session.job().size()
                && tcp.reached(PROBE_BYTES + ADDRESS_BYTES * communicator.size()) == Seen.YES) {
            mine = Carrier.TCP;
        }
        settle("carried");
    }

    private void exchange(List<Integer> distances) {
        List<Allocation> buffers = communicator.members().stream()
                .map(member -> member.memory().allocate(2 * PROBE_BYTES))
                .toList();
        Runnable rounds = () -> {
            for (int distance : distances) {
                session.progress().beginWaiting();
                shift(buffers, distance);
                session.progress().endWaiting();
            }
        };
        rounds.run();
        observe(rounds);
        buffers.forEach(Allocation::close);
    }

    private void observe(Runnable operation) {
        Network account = communicator.network();
        boolean rdmaOpen = account == Network.UNKNOWN && Procfs.hasRdmaDeviceOpen();
        // Each reading is a request to the firmware, so one worker reads for its host.
        boolean readsPorts = rdmaOpen && session.firstOfHost();
        List<Port> ports = readsPorts ? sysfs.ports().stream().filter(Port::up).toList() : List.of();
        TrafficCounter sockets = new TrafficCounter(Traffic::ofOwnTcp);
        TrafficCounter interfaces = new TrafficCounter(
                readsPorts || Traffic.ofOwnTcp().isEmpty() ? Traffic::ofInterfaces : OptionalLong::empty);
        TrafficCounter rdma = new TrafficCounter(() -> new Traffic(sysfs).ofRdmaPorts(ports));
        List<TrafficCounter> counters = List.of(rdma, interfaces, sockets);
        for (int run = 0; run < WATCHED_RUNS; run++) {
            counters.forEach(TrafficCounter::start);
            group.barrier();
            operation.run();
            group.barrier();
            counters.reversed().forEach(TrafficCounter::stop);
        }
        Seen onInterfaces = interfaces.reachedByUs(EVIDENT_BYTES);
        Seen onSockets = sockets.reached(EVIDENT_BYTES);
        Seen onPorts = readsPorts ? rdma.reachedByUs(EVIDENT_BYTES) : Seen.NO;
        mine = mine.or(Carrier.of(
                account,
                new Carrier.Evidence(
                        onSockets == Seen.UNSURE ? onInterfaces : onSockets, onInterfaces, onPorts, rdmaOpen),
                // NCCL's account is unknown only where it has taken a plugin's path out of the host.
                acrossMachines || !session.selection().usesMpi()));
        tcpBytes = Math.max(tcpBytes, sockets.leastBytes());
        // The next operation must not fall into another rank's look at its idle counters.
        group.barrier();
    }

    private void shift(List<Allocation> buffers, int distance) {
        Transfers transfers = communicator.transfers();
        int size = communicator.size();
        transfers.begin();
        for (int local = 0; local < buffers.size(); local++) {
            int rank = communicator.members().get(local).rank();
            long address = buffers.get(local).address();
            transfers.receive(local, address + PROBE_BYTES, PROBE_BYTES, (rank + size - distance) % size);
            transfers.send(local, address, PROBE_BYTES, (rank + distance) % size);
        }
        transfers.start();
        transfers.finish();
        communicator.await();
    }

    private void settle(String tense) {
        Network account = communicator.network();
        if (account != Network.UNKNOWN) {
            mine = mine.or(Carrier.of(account));
        }
        // Data has left the machine, by a path that the library did not name.
        if (mine.over(group) == Carrier.SHARED_MEMORY && acrossMachines) {
            mine = Carrier.UNKNOWN;
        }
        Carrier carrier = mine.over(session.job());
        session.record(result -> {
            result.network = carrier.network;
            result.transport = communicator.transport();
        });
        boolean wantsVerbs = session.selection().options().transport().equals(Optional.of("ib"));
        if (carrier.compareTo(Carrier.UNKNOWN) < 0 || carrier == told) {
            return;
        }
        told = carrier;
        NetworkFaults faults = NetworkFaults.gather(session, sysfs, mine == carrier, tcpBytes);
        if (rdmaRequired || (wantsVerbs && carrier == Carrier.TCP)) {
            String asked = (rdmaRequired ? "--network rdma" : "--transport ib") + " was asked for, but ";
            Optional<String> message = Optional.of(asked)
                    .filter(_ -> session.leads())
                    .map(start -> start + (carrier == Carrier.TCP ? faults.tcp(tense) : faults.unknown()));
            throw new Refusal(
                    ExitStatus.BAD_ENVIRONMENT, session.job().first(message).orElseThrow());
        }
        if (session.leads()) {
            if (carrier == Carrier.UNKNOWN && wantsVerbs) {
                listener.warning("--transport ib is not verified: " + faults.unknown());
            } else if (carrier == Carrier.TCP && faults.rdmaWasMeant()) {
                listener.warning(faults.tcp("carries"));
            }
        }
    }
}
