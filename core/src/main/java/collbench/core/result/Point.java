package collbench.core.result;

import org.jspecify.annotations.Nullable;

/**
 * One measurement: a collective, algorithm, type, operation, size and placement.
 *
 * @param op the table's {@code redop}
 * @param root -1 for a collective without one
 * @param bytes the table's {@code size}: the larger of the send and the receive buffer
 * @param bytesPerRank the bytes of {@code count} elements: one rank's block, where the message is made of blocks
 * @param wrong elements, over all ranks; null if the point was not checked
 * @param p50Us this and the other tail figures are null where there were too few samples to support them
 * @param note how the figure was made, if in an unusual way
 */
public record Point(
        String collective,
        String algorithm,
        String type,
        String op,
        int root,
        long bytes,
        long count,
        long bytesPerRank,
        boolean inPlace,
        @Nullable Double timeUs,
        @Nullable Double algbwGbS,
        @Nullable Double busbwGbS,
        @Nullable Long wrong,
        @Nullable Double p50Us,
        @Nullable Double p99Us,
        @Nullable Double p999Us,
        @Nullable Double maxUs,
        @Nullable String note,
        @Nullable WrongElement firstWrong,
        @Nullable Batches batches,
        @Nullable Tail tail,
        @Nullable PerRank perRank) {}
