package collbench.mpi;

import collbench.core.backend.Tuner;

/**
 * What a rule of coll/tuned holds besides its size.
 *
 * @param number 0 is the built-in choice
 * @param fanout only a chain heeds it
 * @param segmentBytes 0 for whole messages
 * @param maxRequests 0 for no limit
 */
record TunedAlgorithm(TunedCollective collective, int number, int fanout, int segmentBytes, int maxRequests)
        implements Tuner.Candidate {
    /** Open MPI's own default. */
    static final int USUAL_FANOUT = 4;

    static TunedAlgorithm builtIn(TunedCollective collective) {
        return new TunedAlgorithm(collective, 0, 0, 0, 0);
    }

    String name() {
        return number == 0 ? "default" : collective.algorithm(number);
    }

    @Override
    public String label() {
        String segment = segmentBytes % 1024 == 0 ? segmentBytes / 1024 + "K" : Integer.toString(segmentBytes);
        return name()
                + (segmentBytes > 0 && collective.segments(number) ? "/" + segment : "")
                + (name().equals("chain") && fanout != USUAL_FANOUT ? "/fanout" + fanout : "")
                + (maxRequests > 0 ? "/requests" + maxRequests : "");
    }

    @Override
    public boolean commutativeOnly() {
        return collective.commutativeOnly(number);
    }
}
