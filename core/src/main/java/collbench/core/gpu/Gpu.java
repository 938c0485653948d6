package collbench.core.gpu;

import collbench.core.backend.Device;
import collbench.core.backend.MemoryKind;
import java.util.Locale;

/**
 * A vendor's calls on one device, for one thread at a time. The device must be current. Streams, events, graphs and
 * kernels are the vendor's own handles, good in the whole process. A failure is a {@code BenchException} that names the
 * call and the error. Nothing that puts work on a stream, or asks how far it is, allocates.
 */
public interface Gpu {
    /** The size of what {@link #exportMemory} gives, with both vendors. */
    int IPC_HANDLE_BYTES = 64;

    /** Writes the bus id as nccl-tests does, and keeps its last part only where that tells a GPU's partitions apart. */
    static Device describe(int index, String pciBusId, String name) {
        return new Device(index, pciBusId.toLowerCase(Locale.ROOT).replaceFirst("\\.0$", ""), name);
    }

    Device device();

    /** Such as 90 for an H100 ({@code sm_90}) and 94 for an MI300 ({@code gfx942}). */
    int capability();

    /** Whether its fp8 types are the "fnuz" ones, and not those of the Open Compute Project. */
    boolean fnuz();

    void makeCurrent();

    long totalBytes();

    long freeBytes();

    long allocate(long bytes, MemoryKind kind);

    void free(long address, MemoryKind kind);

    void set(long address, long bytes, byte value, long stream);

    /** Either side may be on any device, or on the host. */
    void copy(long to, long from, long bytes, long stream);

    /** One that does not wait for the null stream, whose handle is 0. */
    long createStream();

    void destroyStream(long stream);

    boolean isIdle(long stream);

    void synchronize(long stream);

    long createEvent();

    void destroyEvent(long event);

    void recordEvent(long event, long stream);

    float elapsedMs(long startEvent, long stopEvent);

    /** From here on, this thread's work on the stream is recorded and not run. */
    void beginCapture(long stream);

    /** Gives a graph that is ready to launch. */
    long endCapture(long stream);

    void launchGraph(long graph, long stream);

    void destroyGraph(long graph);

    /** Lets kernels here use the memory of another device of this process. False if the hardware cannot. */
    boolean enablePeerAccess(int peerIndex);

    /** Whether a running kernel sees what a kernel on another device writes to ordinary memory. */
    default boolean seesPeersAtOnce() {
        return false;
    }

    /** How many blocks of {@link KernelFile#FLUSH} reach every compute unit; 0 where that kernel does nothing. */
    default int cacheFlushBlocks() {
        return 0;
    }

    /** A handle for other processes of this host, on what {@link #allocate} gave. */
    byte[] exportMemory(long address);

    /** Maps another process's memory, with peer access if it is on another device. */
    long importMemory(byte[] handle);

    void closeImportedMemory(long address);

    long loadModule(KernelFile file);

    void unloadModule(long module);

    long function(long module, String name);

    /** At {@code argumentPointers} lies a native array with the address of each argument. */
    void launch(long function, int blocks, int threadsPerBlock, long argumentPointers, long stream);
}
