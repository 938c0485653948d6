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
 * @param libraryChoice absent where the library does not tell
 * @param calls in one pass of a replayed workload
 * @param groups of a replay's row; absent where all ranks are one group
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
        @Nullable PerRank perRank,
        @Nullable LibraryChoice libraryChoice,
        @Nullable Long calls,
        @Nullable Groups groups) {
    /** Without the library's choice, and outside a replay. */
    public Point(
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
            @Nullable PerRank perRank) {
        this(
                collective,
                algorithm,
                type,
                op,
                root,
                bytes,
                count,
                bytesPerRank,
                inPlace,
                timeUs,
                algbwGbS,
                busbwGbS,
                wrong,
                p50Us,
                p99Us,
                p999Us,
                maxUs,
                note,
                firstWrong,
                batches,
                tail,
                perRank,
                null,
                null,
                null);
    }

    /** Gathers a point's parts; a figure that is not set is absent. */
    public static final class Builder {
        public String collective = "";
        public String algorithm = "library";
        public String type = "";
        public String op = "none";
        public int root = -1;
        public long bytes;
        public long count;
        public long bytesPerRank;
        public boolean inPlace;
        public @Nullable Double timeUs;
        public @Nullable Double algbwGbS;
        public @Nullable Double busbwGbS;
        public @Nullable Long wrong;
        public @Nullable Double p50Us;
        public @Nullable Double p99Us;
        public @Nullable Double p999Us;
        public @Nullable Double maxUs;
        public @Nullable String note;
        public @Nullable WrongElement firstWrong;
        public @Nullable Batches batches;
        public @Nullable Tail tail;
        public @Nullable PerRank perRank;
        public @Nullable LibraryChoice libraryChoice;
        public @Nullable Long calls;
        public @Nullable Groups groups;

        public Builder() {}

        /** Starts as a copy of {@code point}. */
        public Builder(Point point) {
            collective = point.collective;
            algorithm = point.algorithm;
            type = point.type;
            op = point.op;
            root = point.root;
            bytes = point.bytes;
            count = point.count;
            bytesPerRank = point.bytesPerRank;
            inPlace = point.inPlace;
            timeUs = point.timeUs;
            algbwGbS = point.algbwGbS;
            busbwGbS = point.busbwGbS;
            wrong = point.wrong;
            p50Us = point.p50Us;
            p99Us = point.p99Us;
            p999Us = point.p999Us;
            maxUs = point.maxUs;
            note = point.note;
            firstWrong = point.firstWrong;
            batches = point.batches;
            tail = point.tail;
            perRank = point.perRank;
            libraryChoice = point.libraryChoice;
            calls = point.calls;
            groups = point.groups;
        }

        public Point build() {
            return new Point(
                    collective,
                    algorithm,
                    type,
                    op,
                    root,
                    bytes,
                    count,
                    bytesPerRank,
                    inPlace,
                    timeUs,
                    algbwGbS,
                    busbwGbS,
                    wrong,
                    p50Us,
                    p99Us,
                    p999Us,
                    maxUs,
                    note,
                    firstWrong,
                    batches,
                    tail,
                    perRank,
                    libraryChoice,
                    calls,
                    groups);
        }
    }
}
