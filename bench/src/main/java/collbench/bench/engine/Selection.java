package collbench.bench.engine;

import collbench.core.BenchException;
import collbench.core.Named;
import collbench.core.backend.Backend;
import collbench.core.backend.Backend.Feature;
import collbench.core.backend.BackendOptions;
import collbench.core.backend.MemoryProvider;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.Collectors;

/** The backend and the memory that a request comes to on this node. */
public record Selection(Backend backend, MemoryProvider memory, BackendOptions options) {
    public static Selection of(Request request, LaunchInfo launch) {
        List<Backend> backends = backends();
        List<MemoryProvider> memories = ServiceLoader.load(MemoryProvider.class).stream()
                .map(ServiceLoader.Provider::get)
                .toList();
        List<MemoryProvider> wanted = wantedMemories(request, memories);
        Backend backend = request.backend().equals(Request.AUTO)
                ? automatic(request, launch, backends, wanted)
                : Named.find("backend", request.backend(), backends);
        refuseWhatItCannotDo(request, launch, backend);
        MemoryProvider memory = memoryFor(request, backend, wanted);
        BackendOptions options = request.options().withMemory(memory.label());
        if (options.nullStream() && isHost(memory.label())) {
            throw BenchException.badInput("-y 1 needs GPU memory");
        }
        options.memoryKind().filter(kind -> !memory.kinds().contains(kind)).ifPresent(kind -> {
            throw BenchException.badInput("-Y " + kind.label() + " does not go with " + memory.label() + " memory");
        });
        return new Selection(backend, memory, options);
    }

    /** Whether the job's own MPI moves the measured data. */
    public boolean usesMpi() {
        return backend.features().contains(Feature.USES_MPI);
    }

    public static List<Backend> backends() {
        return ServiceLoader.load(Backend.class).stream()
                .map(ServiceLoader.Provider::get)
                .toList();
    }

    private static List<MemoryProvider> wantedMemories(Request request, List<MemoryProvider> all) {
        String named = request.options().memory();
        List<MemoryProvider> wanted = named.equals(Request.AUTO) ? all : List.of(Named.find("memory", named, all));
        if (request.gpusPerThread().isEmpty()) {
            return wanted;
        }
        if (isHost(named)) {
            throw BenchException.badInput("-g asks for a GPU, and --memory host for none");
        }
        return wanted.stream().filter(memory -> !isHost(memory.label())).toList();
    }

    /** A flag that only MPI has, such as {@code --transport ucx}, means MPI on a GPU node too. */
    private static Backend automatic(
            Request request, LaunchInfo launch, List<Backend> backends, List<MemoryProvider> wanted) {
        BackendOptions options = request.options();
        boolean javaBinding = options.binding().equals(BackendOptions.MPIJAVA);
        List<Backend> fitting = backends.stream()
                .filter(backend ->
                        options.transport().map(backend.transports()::contains).orElse(true))
                .filter(backend -> !javaBinding || backend.features().contains(Feature.USES_MPI))
                .toList();
        if (fitting.isEmpty()) {
            List<String> known = backends.stream()
                    .filter(backend -> !javaBinding || backend.features().contains(Feature.USES_MPI))
                    .flatMap(backend -> backend.transports().stream())
                    .distinct()
                    .toList();
            throw BenchException.badInput("unknown transport '"
                    + options.transport().orElse("") + "'; choose from " + String.join(", ", known));
        }
        List<Backend> onGpus = fitting.stream()
                .filter(backend -> !isHost(backend.memories().getFirst()))
                .toList();
        for (Backend backend : onGpus) {
            if (usable(backend, wanted).stream()
                    .anyMatch(memory -> memory.unavailable().isEmpty())) {
                return backend;
            }
        }
        List<Backend> others =
                fitting.stream().filter(backend -> !onGpus.contains(backend)).toList();
        boolean needsGpu = wanted.stream().noneMatch(memory -> isHost(memory.label()));
        if (others.isEmpty() || (needsGpu && !onGpus.isEmpty())) {
            throw noGpu(wanted);
        }
        return others.stream()
                .filter(backend -> backend.features().contains(Feature.USES_MPI)
                        == (launch.byLauncher() || options.mpiLibrary().isPresent()))
                .findFirst()
                .orElse(others.getFirst());
    }

    private static MemoryProvider memoryFor(Request request, Backend backend, List<MemoryProvider> wanted) {
        List<MemoryProvider> usable = usable(backend, wanted);
        if (usable.isEmpty()) {
            throw BenchException.badInput(flagForMemory(request.options()) + " does not go with the " + backend.label()
                    + " backend, which works on " + String.join(", ", backend.memories()) + " memory");
        }
        return usable.stream()
                .filter(memory -> memory.unavailable().isEmpty())
                .findFirst()
                .orElseThrow(() -> noGpu(usable));
    }

    private static String flagForMemory(BackendOptions options) {
        if (options.cudaBinding().isPresent()) {
            return "--cuda-binding";
        }
        return options.memory().equals(Request.AUTO) ? "-g" : "--memory " + options.memory();
    }

    private static List<MemoryProvider> usable(Backend backend, List<MemoryProvider> wanted) {
        return backend.memories().stream()
                .flatMap(
                        label -> wanted.stream().filter(memory -> memory.label().equals(label)))
                .toList();
    }

    private static void refuseWhatItCannotDo(Request request, LaunchInfo launch, Backend backend) {
        BackendOptions options = request.options();
        String flagForRanks = request.threads() > 1 ? "-t " + request.threads() : "-g " + options.ranksPerProcess();
        requireProcesses(backend, launch.processes());
        require(backend, Feature.SEVERAL_RANKS_PER_PROCESS, options.ranksPerProcess() > 1, flagForRanks);
        require(backend, Feature.USES_MPI, options.binding().equals(BackendOptions.MPIJAVA), "--binding mpijava");
        require(backend, Feature.REGISTRATION, options.registration() > 0, "-R");
        require(backend, Feature.CTA_POLICY, options.ctaPolicy().isPresent(), "-x");

        if (!options.transport().map(backend.transports()::contains).orElse(true)) {
            throw BenchException.badInput("--transport " + options.transport().orElseThrow() + " does not go with the "
                    + backend.label() + " backend"
                    + (backend.transports().isEmpty()
                            ? ""
                            : "; choose from " + String.join(", ", backend.transports())));
        }
    }

    public static void requireProcesses(Backend backend, int processes) {
        require(backend, Feature.SEVERAL_PROCESSES, processes > 1, "a launch of " + processes + " processes");
    }

    /** Refuses {@code what} by name if it was asked for and the backend lacks the feature. */
    public static void require(Backend backend, Feature feature, boolean askedFor, String what) {
        if (askedFor && !backend.features().contains(feature)) {
            throw BenchException.badInput(what + " does not go with the " + backend.label() + " backend");
        }
    }

    private static BenchException noGpu(List<MemoryProvider> tried) {
        String reasons =
                tried.stream().flatMap(memory -> memory.unavailable().stream()).collect(Collectors.joining("; "));
        return BenchException.badEnvironment(reasons.isEmpty() ? "this run needs a GPU and its library" : reasons);
    }

    private static boolean isHost(String memory) {
        return memory.equals(MemoryProvider.HOST);
    }
}
