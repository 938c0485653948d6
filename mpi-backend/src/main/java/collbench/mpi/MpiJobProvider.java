package collbench.mpi;

import collbench.core.backend.BackendOptions;
import collbench.core.backend.JobProvider;
import java.util.Map;

/** Starts MPI. */
public final class MpiJobProvider implements JobProvider {
    private static final int THREAD_FUNNELED = 1;

    @Override
    public World start(BackendOptions options) {
        MpiLibrary library = load(options);
        options.transport().ifPresent(library.implementation()::select);
        library.prepare(options.memory());
        // The Java bindings set themselves up in their own MPI_Init. If they are missing, MPI still starts, so that
        // the ranks can agree on the message.
        MpiJavaClasses java = new MpiJavaClasses(library);
        if (options.binding().equals(BackendOptions.FFM) || !java.start()) {
            // Any level above "single" slows small messages, so it is asked for only with several worker threads.
            library.ask("MPI_Init_thread", 0, 0, options.ranksPerProcess() > 1 ? THREAD_FUNNELED : 0);
        }
        long world = library.constant("COMM_WORLD");
        library.call("MPI_Comm_set_errhandler", world, library.constant("ERRORS_RETURN"));
        return new MpiWorld(library, new MpiJob(library, java, world));
    }

    static MpiLibrary load(BackendOptions options) {
        return options.mpiLibrary()
                .map(MpiLibrary::open)
                .orElseGet(() -> MpiLibrary.open(LibraryFinder.candidates(System.getenv())));
    }

    static Map<String, String> versions(MpiLibrary library) {
        return Map.of("mpi", library.version(), "mpi_path", library.path().toString());
    }

    private record MpiWorld(MpiLibrary library, MpiJob job) implements World {
        @Override
        public Map<String, String> libraries() {
            return versions(library);
        }

        @Override
        public void abort(int exitCode) {
            library.call("MPI_Abort", job.comm(), exitCode);
        }

        @Override
        public void finish() {
            library.call("MPI_Finalize");
        }
    }
}
