package collbench.core.result;

import org.jspecify.annotations.Nullable;

/**
 * What a GPU is and how it is connected, as its driver reports it. What is not known is null.
 *
 * @param linkKind {@code NVLink} or {@code xGMI}
 * @param links how many of those are up
 * @param linkGbS one link's signalling rate in one direction, in GB/s, before encoding and headers
 * @param pcie as it runs now; an idle GPU lowers the generation
 * @param pcieMax the most that it can run at
 */
public record GpuInventory(
        @Nullable String driver,
        @Nullable String firmware,
        String linkKind,
        @Nullable Integer links,
        @Nullable Double linkGbS,
        @Nullable Pcie pcie,
        @Nullable Pcie pcieMax) {
    public record Pcie(int generation, int width) {
        /** Null unless both are known. */
        public static @Nullable Pcie of(@Nullable Integer generation, @Nullable Integer width) {
            return generation == null || width == null || generation <= 0 || width <= 0
                    ? null
                    : new Pcie(generation, width);
        }
    }
}
