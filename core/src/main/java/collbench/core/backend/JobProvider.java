package collbench.core.backend;

import java.util.Map;

/** Joins the processes of a launcher into one job. Found through {@code ServiceLoader}. */
public interface JobProvider {
    /** A job that has started, and how to end it. */
    interface World {
        Job job();

        /** Library names and versions, for the result. */
        Map<String, String> libraries();

        /** Ends every process of the job at once, for a failure that the others cannot know of. */
        void abort(int exitCode);

        /** Leaves the job in step with the others. */
        void finish();
    }

    /**
     * Starts the job, on the main thread, once in a process.
     *
     * @param options {@code transport} is set only if this job's library will carry the measured data
     */
    World start(BackendOptions options);
}
