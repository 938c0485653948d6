package collbench.bench.engine;

/**
 * What a measuring command implements. Each worker thread of the job has an instance, and all make the same collective
 * calls. The engine adds the watchdog, the preflight, the check of the network, saving, and the outcome.
 *
 * <p>Only the listener of the worker that leads the job is heard, so any worker may call it.
 */
public interface Experiment {
    /**
     * Refuses what cannot be run, under the time limit of the start-up.
     *
     * @return whether it has made an untimed first call of all that it will measure, so that the library knows its paths
     */
    default boolean prepare(Session session, RunListener listener) {
        return false;
    }

    void run(Session session, RunListener listener);
}
