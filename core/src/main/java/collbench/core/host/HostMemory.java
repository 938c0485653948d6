package collbench.core.host;

import collbench.core.BenchException;
import collbench.core.Sizes;
import collbench.core.backend.Allocation;
import collbench.core.backend.Device;
import collbench.core.backend.Memory;
import collbench.core.backend.NativeCall;
import collbench.core.backend.Reducer;
import collbench.core.data.DataType;
import collbench.core.data.Pattern;
import collbench.core.data.ReduceOp;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** Host memory from the C allocator. Bulk work goes to libc, which is at full speed before the JIT compiler is. */
public final class HostMemory implements Memory {
    private static final long PAGE_BYTES = 4096;

    private final NativeCall memcpy = new NativeCall(Libc.function("memcpy"));
    private final NativeCall memcmp = new NativeCall(Libc.function("memcmp"));

    @Override
    public Device device() {
        return new Device(
                0, "0000:00:00", procField("cpuinfo", "model name").orElse(System.getProperty("os.arch") + " CPU"));
    }

    @Override
    public boolean onHost() {
        return true;
    }

    /** A quarter: besides two buffers and scratch space, MPI allocates up to one more message for a reduction. */
    @Override
    public long largestMessageBytes(int sharers) {
        return usableBytes() / sharers / 4;
    }

    /** Nine tenths of what the host has left, or of what a container's or a Slurm job's limit leaves if that is less. */
    public static long usableBytes() {
        return Math.min(MemoryCgroup.availableBytes(Path.of("/")), availableOnHostBytes()) / 10 * 9;
    }

    @Override
    public long freeBytes() {
        return availableOnHostBytes();
    }

    private static long availableOnHostBytes() {
        return Long.parseLong(procField("meminfo", "MemAvailable").orElseThrow().replace(" kB", "")) * 1024;
    }

    @Override
    public Allocation allocate(long bytes) {
        long address = Libc.call("aligned_alloc", PAGE_BYTES, (bytes / PAGE_BYTES + 1) * PAGE_BYTES);
        if (address == 0) {
            throw BenchException.badEnvironment("cannot allocate " + Sizes.format(bytes) + " of host memory");
        }
        set(address, bytes, (byte) 0);
        return new Allocation(address, bytes, () -> Libc.call("free", address));
    }

    @Override
    public void set(long address, long bytes, byte value) {
        Libc.call("memset", address, value, bytes);
    }

    @Override
    public void fill(long address, long count, Pattern pattern) {
        int width = pattern.type().bytes();
        int period = pattern.period();
        long done = 0;
        try {
            for (int phase = pattern.phase(); done < count; phase = 0) {
                long run = Math.min(count - done, period - phase);
                copy(address + done * width, pattern.table().address() + (long) phase * width, run * width);
                done += run;
            }
        } finally {
            // The table is freed when it becomes unreachable, and only its bare address was in use.
            Reference.reachabilityFence(pattern);
        }
    }

    @Override
    public Mismatches compare(long address, long count, Pattern pattern) {
        DataType type = pattern.type();
        int width = type.bytes();
        int period = pattern.period();
        MemorySegment actual = Libc.view(address, count * width);
        long wrong = 0;
        long firstIndex = 0;
        long done = 0;
        try {
            for (int phase = pattern.phase(); done < count; phase = 0) {
                long run = Math.min(count - done, period - phase);
                memcmp.set(0, address + done * width).set(1, pattern.table().address() + (long) phase * width);
                if (memcmp.set(2, run * width).invoke(0) != 0) {
                    for (long i = 0; i < run; i++) {
                        if (type.read(actual, done + i) != type.read(pattern.table(), phase + i) && wrong++ == 0) {
                            firstIndex = done + i;
                        }
                    }
                }
                done += run;
            }
        } finally {
            Reference.reachabilityFence(pattern);
        }
        return new Mismatches(wrong, firstIndex);
    }

    @Override
    public void upload(long address, MemorySegment from) {
        Libc.view(address, from.byteSize()).copyFrom(from);
    }

    @Override
    public void download(MemorySegment to, long address) {
        to.copyFrom(Libc.view(address, to.byteSize()));
    }

    @Override
    public void copy(long to, long from, long bytes) {
        memcpy.set(0, to).set(1, from).set(2, bytes).invoke(0);
    }

    @Override
    public Reducer reducer(DataType type, ReduceOp op) {
        return NativeSum.reducer(type, op).orElseGet(() -> new HostReducer(type, op));
    }

    @Override
    public void synchronize() {}

    private static Optional<String> procField(String file, String name) {
        try (Stream<String> lines = Files.lines(Path.of("/proc", file))) {
            return lines.filter(line -> line.startsWith(name))
                    .map(line -> line.substring(line.indexOf(':') + 1).strip())
                    .findFirst();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
