package collbench.core.gpu;

import collbench.core.backend.Allocation;
import collbench.core.backend.Device;
import collbench.core.backend.Memory;
import collbench.core.backend.MemoryKind;
import collbench.core.backend.Reducer;
import collbench.core.data.Codec;
import collbench.core.data.DataType;
import collbench.core.data.FloatCodec;
import collbench.core.data.FloatCodec.Overflow;
import collbench.core.data.Pattern;
import collbench.core.data.ReduceOp;
import collbench.core.host.HostMemory;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;

/** The memory of one rank on a GPU of either vendor, with its stream. Data is filled, checked and reduced there. */
public final class GpuMemory implements Memory {
    private static final long GIB = 1L << 30;
    private static final int WAVEFRONT_THREADS = 64;
    private static final Codec E4M3_FNUZ = new FloatCodec(4, 3, 8, Overflow.UNSIGNED_ZERO);
    private static final Codec E5M2_FNUZ = new FloatCodec(5, 2, 16, Overflow.UNSIGNED_ZERO);

    private final Gpu gpu;
    private final GpuAllocator allocator;
    private final MemoryKind kind;
    private final long stream;
    private final Map<KernelFile, Long> modules = new EnumMap<>(KernelFile.class);
    private final GpuPatterns patterns;
    private boolean busy;

    GpuMemory(Gpu gpu, MemoryKind kind, boolean nullStream) {
        this.gpu = gpu;
        this.allocator = new GpuAllocator(gpu);
        this.kind = kind;
        this.stream = nullStream ? 0 : gpu.createStream();
        this.patterns = new GpuPatterns(this);
    }

    /** The device, made current. Ask again for each piece of work, so that {@link #synchronize} knows of it. */
    public Gpu gpu() {
        busy = true;
        gpu.makeCurrent();
        return gpu;
    }

    public long stream() {
        return stream;
    }

    /** Whether all work on the stream is done, whoever put it there. */
    public boolean isIdle() {
        // Any other stream knows its device.
        return (stream == 0 ? gpu() : gpu).isIdle(stream);
    }

    /** The file is loaded when it is first asked for. Each call gives a kernel with arguments of its own. */
    public Kernel kernel(KernelFile file, String name, int arguments) {
        long module = modules.computeIfAbsent(file, gpu()::loadModule);
        return new Kernel(this, gpu.function(module, name), arguments);
    }

    /** The argument that tells a kernel's {@code combine} and {@code divide} what to do. */
    public long arithmetic(DataType type, ReduceOp op) {
        @SuppressWarnings("EnumOrdinal") // The kernels list both in the same order.
        long word = type.ordinal() | op.ordinal() << 8;
        return gpu.fnuz() ? word | 1 << 16 : word;
    }

    @Override
    public Device device() {
        return gpu.device();
    }

    @Override
    public long largestMessageBytes(int sharers) {
        return largestMessageBytes(sharers, 3);
    }

    /** The rule of nccl-tests, unless other programs have left less than it reckons with. */
    @Override
    public long largestMessageBytes(int sharers, int buffers) {
        if (kind == MemoryKind.HOST) {
            return HostMemory.usableBytes() / buffers / sharers;
        }
        long totalBytes = gpu().totalBytes();
        long reservedBytes = (Math.min(Math.ceilDiv(totalBytes, 16 * GIB), 4) + 1) * GIB;
        return Math.max(0, Math.min(totalBytes - reservedBytes, freeBytes())) / buffers / sharers;
    }

    @Override
    public long freeBytes() {
        return gpu().freeBytes() + allocator.keptBytes();
    }

    @Override
    public Allocation allocate(long bytes) {
        return allocate(bytes, kind);
    }

    /** Of the given kind, whatever the user chose for the measured buffers. */
    public Allocation allocate(long bytes, MemoryKind of) {
        gpu();
        GpuAllocator.DeviceBlock block = allocator.allocate(padded(bytes), of);
        return adopt(block.address(), bytes, () -> allocator.free(block));
    }

    /** For a library that remembers buffers after they are freed: from here on they are used again instead. */
    public void keepFreedBuffers() {
        allocator.keepFreed();
    }

    /** Kernels read whole packs, and no allocator takes a size of zero. */
    static long padded(long bytes) {
        return Math.ceilDiv(Math.max(1, bytes), Kernel.PACK_BYTES) * Kernel.PACK_BYTES;
    }

    /** Zeroes new memory, and has {@code free} run on this device once no work can be using it. */
    Allocation adopt(long address, long bytes, Runnable free) {
        set(address, padded(bytes), (byte) 0);
        synchronize();
        return new Allocation(address, bytes, () -> {
            gpu().synchronize(stream);
            free.run();
        });
    }

    @Override
    public void set(long address, long bytes, byte value) {
        if (bytes > 0) {
            gpu().set(address, bytes, value, stream);
        }
    }

    @Override
    public void fill(long address, long count, Pattern pattern) {
        patterns.fill(address, count, pattern);
    }

    @Override
    public Mismatches compare(long address, long count, Pattern pattern) {
        return patterns.compare(address, count, pattern);
    }

    @Override
    public void upload(long address, MemorySegment from) {
        copyAndWait(address, from.address(), from);
    }

    @Override
    public void download(MemorySegment to, long address) {
        copyAndWait(to.address(), address, to);
    }

    private void copyAndWait(long to, long from, MemorySegment hostSide) {
        try {
            copy(to, from, hostSide.byteSize());
            synchronize();
        } finally {
            Reference.reachabilityFence(hostSide);
        }
    }

    @Override
    public void copy(long to, long from, long bytes) {
        if (bytes > 0) {
            gpu().copy(to, from, bytes, stream);
        }
    }

    @Override
    public Reducer reducer(DataType type, ReduceOp op) {
        long how = arithmetic(type, op);
        return new KernelReducer(
                kernel(KernelFile.REDUCE, "combineElements", 5).set(4, how),
                kernel(KernelFile.REDUCE, "divideElements", 4).set(3, how),
                type.bytes());
    }

    @Override
    public void synchronize() {
        if (busy) {
            gpu().synchronize(stream);
            busy = false;
        }
    }

    @Override
    public Optional<Runnable> instructionCacheFlush() {
        int blocks = gpu.cacheFlushBlocks();
        if (blocks == 0) {
            return Optional.empty();
        }
        Kernel flush = kernel(KernelFile.FLUSH, "flushInstructionCache", 0);
        return Optional.of(() -> flush.launch(blocks, WAVEFRONT_THREADS));
    }

    @Override
    public Codec codec(DataType type) {
        return switch (type) {
            case F8E4M3 -> gpu.fnuz() ? E4M3_FNUZ : type.codec();
            case F8E5M2 -> gpu.fnuz() ? E5M2_FNUZ : type.codec();
            default -> type.codec();
        };
    }

    @Override
    public void close() {
        patterns.close();
        modules.values().forEach(gpu()::unloadModule);
        allocator.release();
        if (stream != 0) {
            gpu.destroyStream(stream);
        }
    }

    private record KernelReducer(Kernel combining, Kernel dividing, int width) implements Reducer {
        @Override
        public void combine(long to, long left, long right, long count) {
            long bytes = count * width;
            combining.set(0, to).set(1, left).set(2, right).set(3, bytes).launchOver(bytes);
        }

        @Override
        public void divide(long address, long count, int divisor) {
            long bytes = count * width;
            dividing.set(0, address).set(1, address + bytes).set(2, divisor).launchOver(bytes);
        }
    }
}
