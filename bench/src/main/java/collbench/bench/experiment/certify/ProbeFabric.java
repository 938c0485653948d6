package collbench.bench.experiment.certify;

import java.util.List;

/** Measures probes that share no host, all at once. */
interface ProbeFabric {
    /** An operation that takes this long is limited by bandwidth alone, and needs no larger message. */
    double LONG_ENOUGH_US = 80_000;

    /**
     * What one probe measured.
     *
     * @param gbS as in a {@link Check}
     * @param timeUs of one operation
     * @param latencyUs of one operation on the smallest message
     * @param steps of the collective, if it runs as a ring
     */
    record Reading(String collective, long bytes, double gbS, double timeUs, double latencyUs, int steps) {
        /** Libraries reach the wire rate only when the message takes many times the latency. */
        private static final int LATENCIES_TO_WIRE_RATE = 10;

        private static final double STEP_US = 20;

        /** Whether costs that do not grow with the message can explain why it fell short of this bandwidth. */
        boolean isTooSmallFor(double floorGbS) {
            double lostUs = timeUs * (1 - gbS / floorGbS);
            return timeUs < LONG_ENOUGH_US && lostUs < LATENCIES_TO_WIRE_RATE * latencyUs + steps * STEP_US;
        }
    }

    /** One round, for a purpose such as "pairs of hosts". */
    List<Reading> measure(String purpose, List<Probe> probes);
}
