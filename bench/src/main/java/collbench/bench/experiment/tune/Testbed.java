package collbench.bench.experiment.tune;

import collbench.core.backend.Tuner.Candidate;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;

/** Where one target's candidates are timed. Every worker makes the same calls and gets the same figures. */
interface Testbed {
    /** The library's own choice. */
    enum Default implements Candidate {
        DEFAULT;

        @Override
        public String label() {
            return "default";
        }
    }

    /** Every message is a multiple of this. */
    long stepBytes();

    /** Starts afresh, with new communicators for these and the default. */
    void connect(List<Candidate> candidates);

    /**
     * For the default and then each of these whose data is right, what runs a batch and gives one call's time in
     * microseconds. They last until the next call of any method.
     *
     * @param thorough to check the data also in place and at an odd count, as a rule will meet them
     */
    Map<Candidate, DoubleSupplier> timers(List<Candidate> candidates, long bytes, boolean thorough);

    /** False from when the library has refused it, or it has given wrong data. */
    boolean isUsable(Candidate candidate);
}
