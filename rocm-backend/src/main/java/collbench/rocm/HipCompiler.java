package collbench.rocm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import collbench.core.gpu.KernelFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** Compiles kernels when they are first needed. AMD's GPUs share no instruction set, so no code can be shipped. */
final class HipCompiler {
    private record Target(KernelFile file, String model) {}

    private final RocmInstallation installation;
    private final Map<Target, MemorySegment> compiled = new HashMap<>();

    HipCompiler(RocmInstallation installation) {
        this.installation = installation;
    }

    /** The code for the current device, which the process's other devices of that model share. */
    synchronized MemorySegment codeFor(KernelFile file, String model) {
        return compiled.computeIfAbsent(new Target(file, model), _ -> compile(file.baseName(), file.source()));
    }

    MemorySegment compile(String name, String source, String... moreOptions) {
        Hip.bindCompiler(Hip.DLSYM, installation.compiler().handle());
        try (Arena arena = Arena.ofConfined()) {
            // A fused multiply-add would round differently from the host.
            long[] options = Stream.concat(Stream.of("-std=c++17", "-ffp-contract=off"), Stream.of(moreOptions))
                    .mapToLong(option -> arena.allocateFrom(option).address())
                    .toArray();
            long program = Hip.programCreate(
                    arena.allocateFrom(source).address(),
                    arena.allocateFrom(name + ".cu").address());
            try {
                long bytes = Hip.programCompile(
                        program,
                        options.length,
                        arena.allocateFrom(JAVA_LONG, options).address());
                // HIP may read the code again for as long as a module is loaded from it.
                MemorySegment code = Arena.global().allocate(bytes, Long.BYTES);
                Hip.programCode(program, code.address());
                return code;
            } finally {
                Hip.programDestroy(program);
            }
        }
    }
}
