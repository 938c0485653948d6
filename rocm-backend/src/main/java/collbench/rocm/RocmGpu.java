package collbench.rocm;

import static java.util.Objects.requireNonNull;

import collbench.core.backend.Device;
import collbench.core.backend.MemoryKind;
import collbench.core.gpu.Gpu;
import collbench.core.gpu.KernelFile;
import java.lang.foreign.Arena;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** One AMD device. */
final class RocmGpu implements Gpu {
    /** The MI300 (gfx942) has that encoding in hardware. For gfx1030 and gfx110x, RCCL keeps its old code. */
    private static final Set<Integer> STILL_FNUZ = Set.of(94, 103, 110);

    /** As in rccl-tests. The flush is timed, so its size is part of the figure. */
    private static final int FLUSH_BLOCKS_PER_COMPUTE_UNIT = 60;

    private final RocmRuntime runtime;
    private final Device device;
    private final int capability;
    /** Each launchable graph's original, which in ROCm 5 must outlive it. */
    private final Map<Long, Long> originals = new HashMap<>();

    RocmGpu(RocmRuntime runtime, int index) {
        this.runtime = runtime;
        this.capability = Hip.capability(index);
        // Without its table of marketing names, as in many containers, the driver gives a blank one.
        String name = Hip.deviceName(index);
        this.device = Gpu.describe(index, Hip.busId(index), name.isBlank() ? "AMD gfx" + capability + "x" : name);
        makeCurrent();
    }

    @Override
    public Device device() {
        return device;
    }

    @Override
    public int capability() {
        return capability;
    }

    /** As in RCCL's {@code rccl_float8.h}, which knows the standard encoding from ROCm 7 on. */
    @Override
    public boolean fnuz() {
        return runtime.installation().hipMajor() < 7 || STILL_FNUZ.contains(capability);
    }

    @Override
    public void makeCurrent() {
        Hip.setDevice(device.index());
    }

    @Override
    public long totalBytes() {
        return Hip.memoryBytes(false);
    }

    @Override
    public long freeBytes() {
        return Hip.memoryBytes(true);
    }

    @Override
    public long allocate(long bytes, MemoryKind kind) {
        return switch (kind) {
            case COARSE -> Hip.malloc(bytes);
            case FINE -> Hip.mallocFine(bytes);
            case HOST -> Hip.mallocHost(bytes);
            case MANAGED -> Hip.mallocManaged(bytes);
        };
    }

    @Override
    public void free(long address, MemoryKind kind) {
        if (kind == MemoryKind.HOST) {
            Hip.freeHost(address);
        } else {
            Hip.free(address);
        }
    }

    @Override
    public void set(long address, long bytes, byte value, long stream) {
        Hip.memset(address, bytes, value, stream);
    }

    @Override
    public void copy(long to, long from, long bytes, long stream) {
        Hip.memcpy(to, from, bytes, stream);
    }

    @Override
    public long createStream() {
        return Hip.streamCreate();
    }

    @Override
    public void destroyStream(long stream) {
        Hip.streamDestroy(stream);
    }

    @Override
    public boolean isIdle(long stream) {
        return Hip.streamIsIdle(stream);
    }

    @Override
    public void synchronize(long stream) {
        Hip.streamSynchronize(stream);
    }

    @Override
    public long createEvent() {
        return Hip.eventCreate();
    }

    @Override
    public void destroyEvent(long event) {
        Hip.eventDestroy(event);
    }

    @Override
    public void recordEvent(long event, long stream) {
        Hip.eventRecord(event, stream);
    }

    @Override
    public float elapsedMs(long startEvent, long stopEvent) {
        return Hip.eventElapsedMs(startEvent, stopEvent);
    }

    @Override
    public void beginCapture(long stream) {
        Hip.beginCapture(stream);
    }

    @Override
    public long endCapture(long stream) {
        long original = Hip.endCapture(stream);
        long graph = Hip.graphInstantiate(original);
        originals.put(graph, original);
        return graph;
    }

    @Override
    public void launchGraph(long graph, long stream) {
        Hip.graphLaunch(graph, stream);
    }

    @Override
    public void destroyGraph(long graph) {
        Hip.graphDestroy(graph, requireNonNull(originals.remove(graph)));
    }

    @Override
    public boolean enablePeerAccess(int peerIndex) {
        return peerIndex == device.index() || Hip.enablePeerAccess(device.index(), peerIndex);
    }

    @Override
    public int cacheFlushBlocks() {
        return FLUSH_BLOCKS_PER_COMPUTE_UNIT * Hip.computeUnits(device.index());
    }

    @Override
    public byte[] exportMemory(long address) {
        byte[] handle = new byte[IPC_HANDLE_BYTES];
        Hip.exportMemory(address, handle);
        return handle;
    }

    @Override
    public long importMemory(byte[] handle) {
        return Hip.importMemory(handle, runtime.installation().hipMajor());
    }

    @Override
    public void closeImportedMemory(long address) {
        Hip.closeImportedMemory(address);
    }

    @Override
    public long loadModule(KernelFile file) {
        return Hip.moduleLoad(runtime.compiler()
                .codeFor(file, device.name() + " " + capability)
                .address());
    }

    @Override
    public void unloadModule(long module) {
        Hip.moduleUnload(module);
    }

    @Override
    public long function(long module, String name) {
        try (Arena arena = Arena.ofConfined()) {
            return Hip.moduleFunction(module, arena.allocateFrom(name).address());
        }
    }

    @Override
    public void launch(long function, int blocks, int threadsPerBlock, long argumentPointers, long stream) {
        Hip.launch(function, blocks, threadsPerBlock, argumentPointers, stream);
    }
}
