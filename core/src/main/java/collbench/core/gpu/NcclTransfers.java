package collbench.core.gpu;

import collbench.core.backend.NativeCall;
import collbench.core.backend.Transfers;
import collbench.core.data.DataType;
import java.util.stream.IntStream;

/** NCCL's sends and receives, of whole elements of one type. */
final class NcclTransfers implements Transfers {
    private final Nccl nccl;
    private final int elementBytes;
    private final NativeCall[] sends;
    private final NativeCall[] receives;

    NcclTransfers(Nccl nccl, long[] comms, GpuMemory[] gpus, DataType type) {
        this.nccl = nccl;
        this.elementBytes = type.bytes();
        this.sends = bind("ncclSend", comms, gpus, type);
        this.receives = bind("ncclRecv", comms, gpus, type);
    }

    @Override
    public void begin() {
        nccl.groupStart();
    }

    @Override
    public void send(int local, long address, long bytes, int peer) {
        nccl.check("ncclSend", invoke(sends[local], address, bytes, peer));
    }

    @Override
    public void receive(int local, long address, long bytes, int peer) {
        nccl.check("ncclRecv", invoke(receives[local], address, bytes, peer));
    }

    @Override
    public void start() {
        nccl.groupEnd();
    }

    /** The stream keeps the order. */
    @Override
    public void finish() {}

    private int invoke(NativeCall call, long address, long bytes, int peer) {
        return call.set(0, address).set(1, bytes / elementBytes).set(3, peer).invoke(0);
    }

    private NativeCall[] bind(String function, long[] comms, GpuMemory[] gpus, DataType type) {
        return IntStream.range(0, comms.length)
                .mapToObj(local -> nccl.bind(function, 0, 0, Nccl.code(type), 0, comms[local], gpus[local].stream()))
                .toArray(NativeCall[]::new);
    }
}
