package collbench.core.result;

import org.jspecify.annotations.Nullable;

/**
 * How a sweep was timed: nccl-tests' flags, and the few of our own.
 *
 * @param threads {@code -t}
 * @param gpusPerThread {@code -g}
 * @param maxBytes {@code -e}, after any reduction to fit the memory; with the batch size it sets the cache footprint
 * @param stepFactor {@code -f}; {@code stepBytes} counts only where it is 1
 * @param iterations {@code -n}; null where sampling is adaptive
 * @param aggregatedIterations {@code -m}
 * @param checkRounds {@code -c}
 * @param graphLaunches {@code -G}
 * @param blocking {@code -z}
 * @param average {@code -a}: 0 rank 0, 1 mean, 2 fastest, 3 slowest
 * @param unalignElements {@code -u}
 * @param cpuTime {@code -C}: times are those of issuing alone
 * @param oneBuffer buffers did not rotate
 * @param rotatingTensor rccl-tests' {@code -E}: operations took turns on two distant positions in the buffers
 * @param cacheFlushInterval rccl-tests' {@code -F}: one operation in so many followed a flush of the GPU's instruction
 *     caches; 0 for none
 */
public record Method(
        int threads,
        int gpusPerThread,
        long minBytes,
        long maxBytes,
        long stepBytes,
        int stepFactor,
        int warmupIterations,
        @Nullable Integer iterations,
        int aggregatedIterations,
        int checkRounds,
        int graphLaunches,
        int blocking,
        int average,
        int unalignElements,
        boolean cpuTime,
        boolean oneBuffer,
        boolean rotatingTensor,
        int cacheFlushInterval) {
    /** Without rccl-tests' flags. */
    public Method(
            int threads,
            int gpusPerThread,
            long minBytes,
            long maxBytes,
            long stepBytes,
            int stepFactor,
            int warmupIterations,
            @Nullable Integer iterations,
            int aggregatedIterations,
            int checkRounds,
            int graphLaunches,
            int blocking,
            int average,
            int unalignElements,
            boolean cpuTime,
            boolean oneBuffer) {
        this(
                threads,
                gpusPerThread,
                minBytes,
                maxBytes,
                stepBytes,
                stepFactor,
                warmupIterations,
                iterations,
                aggregatedIterations,
                checkRounds,
                graphLaunches,
                blocking,
                average,
                unalignElements,
                cpuTime,
                oneBuffer,
                false,
                0);
    }

    public Method withMaxBytes(long bytes) {
        return with(bytes, iterations);
    }

    public Method withIterations(int count) {
        return with(maxBytes, count);
    }

    private Method with(long newMaxBytes, @Nullable Integer newIterations) {
        return new Method(
                threads,
                gpusPerThread,
                minBytes,
                newMaxBytes,
                stepBytes,
                stepFactor,
                warmupIterations,
                newIterations,
                aggregatedIterations,
                checkRounds,
                graphLaunches,
                blocking,
                average,
                unalignElements,
                cpuTime,
                oneBuffer,
                rotatingTensor,
                cacheFlushInterval);
    }
}
