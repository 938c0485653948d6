package collbench.bench.analysis;

import java.util.List;

/** How far two launches of one command are taken to differ, where too few were made to measure it. */
public enum LaunchNoise {
    /** Large messages are bound by the links, and small ones by the host that launches the kernels. */
    GPU(1.5, 1.15),
    /** Ranks land on other cores, caches and sockets from launch to launch. */
    HOST(4, 4);

    public static final long LARGE_BYTES = 16 << 20;

    private final double smallRatio;
    private final double largeRatio;

    LaunchNoise(double smallRatio, double largeRatio) {
        this.smallRatio = smallRatio;
        this.largeRatio = largeRatio;
    }

    /** A log that does not say where its buffers were gets the wider limit, unless only GPUs can have written it. */
    static LaunchNoise of(Setup setup, String tool) {
        String memory = setup.part(Setup.MEMORY);
        boolean onGpu = memory.equals(Setup.NOT_STATED) ? tool.contains("ccl-tests") : !memory.equals("host");
        return onGpu ? GPU : HOST;
    }

    static LaunchNoise of(List<RunGroup> launches) {
        return launches.stream()
                        .allMatch(launch ->
                                of(launch.setup(), launch.runs().getFirst().tool()) == GPU)
                ? GPU
                : HOST;
    }

    public double ratioAt(long bytes) {
        return bytes < LARGE_BYTES ? smallRatio : largeRatio;
    }
}
