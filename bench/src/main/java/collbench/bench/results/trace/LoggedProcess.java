package collbench.bench.results.trace;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A process in a log. It has a rank for each GPU that it drives, and knows a communicator by its address. */
final class LoggedProcess {
    /** One rank's end of a communicator. */
    static final class Comm {
        final Rank owner;
        final int size;

        /** -1 if the log does not tell. */
        int rank;

        /** How many of its ranks are on this host, or -1. */
        int localRanks = -1;

        /** The ends that the logs show, with this one. */
        Ends ends = new Ends(-1);

        @Nullable
        CallCounts counts;

        private Comm(Rank owner, int size, int rank) {
            this.owner = owner;
            this.size = size;
            this.rank = rank;
        }
    }

    /** The ends of one communicator. The number is -1 if the log has nothing to match them by. */
    static final class Ends {
        final int number;
        final List<Comm> comms = new ArrayList<>(2);

        Ends(int number) {
            this.number = number;
        }
    }

    static final class Rank {
        /** Lowest first: by the rank in the largest communicator, and failing that by the GPU. */
        static final Comparator<Rank> ORDER = Comparator.<Rank>comparingInt(rank -> -rank.jobSize())
                .thenComparing(Rank::number, Integer::compareUnsigned)
                .thenComparingInt(rank -> rank.device);

        final LoggedProcess process;
        final List<Comm> comms = new ArrayList<>();

        /** How often it has joined a communicator of each identity. Splits of one colour can share theirs. */
        final Map<String, Integer> joined = new HashMap<>();

        int device;

        /** Whether an {@code Init COMPLETE} line has told its GPU. */
        boolean initialised;

        boolean hasCalls;

        /** Its calls were forgotten to save memory, as it was not the lowest rank. */
        boolean dropped;

        private @Nullable Comm largest;

        private Rank(LoggedProcess process, int device) {
            this.process = process;
            this.device = device;
        }

        int jobSize() {
            return largest == null ? 0 : largest.size;
        }

        int number() {
            return largest == null ? -1 : largest.rank;
        }

        int localRanks() {
            return largest == null ? -1 : largest.localRanks;
        }
    }

    final String file;
    final List<Rank> ranks = new ArrayList<>();
    final Map<Long, Comm> comms = new HashMap<>();

    /** By address, for communicators that are still starting. */
    final Map<Long, Integer> localRanks = new HashMap<>();

    final RepeatedMessages repeats = new RepeatedMessages();

    String host;

    /** The file that it last wrote to. */
    String lastFile;

    LoggedProcess(String file, String host) {
        this.file = file;
        this.lastFile = file;
        this.host = host;
    }

    /** The rank on the GPU that a communicator's {@code Init} line names. */
    Rank rankOn(int device) {
        Rank rank = ranks.stream()
                .filter(known -> known.device == device || !known.initialised)
                .findFirst()
                .orElseGet(() -> newRank(device));
        rank.device = device;
        rank.initialised = true;
        return rank;
    }

    /** For a communicator with no {@code Init} line. The device before a message need not be the communicator's. */
    Rank anyRank(int device) {
        return ranks.isEmpty() ? newRank(device) : ranks.getFirst();
    }

    /** It replaces any earlier one at this address, which was freed. */
    Comm open(long address, Rank owner, int size, int rank) {
        Comm comm = new Comm(owner, size, rank < size ? rank : -1);
        comms.put(address, comm);
        owner.comms.add(comm);
        if (size > owner.jobSize() || (size == owner.jobSize() && owner.number() < 0)) {
            owner.largest = comm;
        }
        return comm;
    }

    private Rank newRank(int device) {
        ranks.add(new Rank(this, device));
        return ranks.getLast();
    }
}
