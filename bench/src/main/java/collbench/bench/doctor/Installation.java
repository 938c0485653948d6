package collbench.bench.doctor;

import collbench.bench.node.Procfs;
import collbench.core.BenchException;
import collbench.core.backend.Backend;
import collbench.core.backend.BackendOptions;
import collbench.core.backend.MemoryProvider;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The libraries that a run here would load, and what they say of themselves. They are loaded, but none is started. */
final class Installation {
    /** Names that are read by NCCL's own tests, which collbench follows, or by PyTorch. */
    private static final String NOT_READ_BY_NCCL =
            "NCCL_(TESTS_.*|ASYNC_ERROR_HANDLING|BLOCKING_WAIT|DESYNC_DEBUG|ENABLE_TIMING|AVOID_RECORD_STREAMS)";

    /** Versions and paths by name, as in a result. */
    final Map<String, String> libraries = new TreeMap<>();
    /** For each backend, what it would use or why it cannot run. */
    final Map<String, String> backends = new LinkedHashMap<>();

    /** What could not be asked, and so is judged by the common names alone. */
    final List<String> unchecked = new ArrayList<>();

    final List<Catalogue> catalogues = new ArrayList<>();
    final List<Fault> findings = new ArrayList<>();
    final Optional<OmpiInfo> openMpi;

    private final Map<String, String> environment;
    /** The kinds of GPU memory that can be used. */
    private final List<String> gpus = new ArrayList<>();

    Installation(BackendOptions options, Map<String, String> environment) {
        this.environment = environment;
        libraries.put("java", Runtime.version().toString());
        for (MemoryProvider memory : ServiceLoader.load(MemoryProvider.class)) {
            if (!memory.label().equals(MemoryProvider.HOST)
                    && memory.unavailable().isEmpty()) {
                gpus.add(memory.label());
                libraries.putAll(memory.libraries());
            }
        }
        ServiceLoader.load(Backend.class).forEach(backend -> load(backend, options));
        boolean isOpenMpi = libraries.getOrDefault("mpi", "").startsWith("Open MPI");
        openMpi = Tool.near(isOpenMpi ? mpiFolder() : Stream.empty(), "ompi_info")
                .flatMap(tool -> OmpiInfo.of(tool.run(environment, "--all", "--parsable")));
        if (isOpenMpi && openMpi.isEmpty()) {
            unchecked.add("most OMPI_MCA variables, and MPI's GPU support: no ompi_info beside the library answers");
        }
        openMpi.ifPresent(info -> {
            catalogues.add(info.catalogue());
            backends.merge("mpi", "; layer: " + info.layers(environment), String::concat);
        });
        askUcx();
        readGpuLibraries();
        openMpi.filter(info -> !info.keptToTcp(environment)).ifPresent(this::checkGpuSupport);
    }

    private void load(Backend backend, BackendOptions options) {
        try {
            Map<String, String> used = new TreeMap<>(backend.installed(options));
            libraries.putAll(used);
            backends.put(backend.label(), used.isEmpty() ? "needs no library" : String.join(", ", used.values()));
        } catch (BenchException missing) {
            backends.put(backend.label(), "cannot run: " + missing.getMessage());
            if (gpus.contains(backend.memories().getFirst())) {
                findings.add(Fault.of(
                        "the host has a GPU, but " + missing.getMessage(),
                        "install it, or add its folder to LD_LIBRARY_PATH"));
            } else if (backend.features().contains(Backend.Feature.USES_MPI)
                    && (options.mpiLibrary().isPresent()
                            || Tool.near(programPath(), "mpirun").isPresent())) {
                findings.add(Fault.of(
                        missing.getMessage(), "load the modules that this MPI was built with, or give --mpi-library"));
            }
        }
    }

    /** The UCX that the loader would give MPI is the one to ask. */
    private void askUcx() {
        Stream<Path> folders = Stream.of(
                        searchPath().filter(folder -> Files.exists(folder.resolve("libucp.so.0"))),
                        openMpi.stream().flatMap(OmpiInfo::ucxPrefix),
                        mpiFolder(),
                        programPath())
                .flatMap(some -> some);
        Optional<Tool> tool = Tool.near(folders, "ucx_info");
        Optional<Catalogue> ucx = tool.flatMap(info -> UcxInfo.catalogue(info.run(environment, "-vcaf")));
        if (ucx.isEmpty()) {
            unchecked.add("most UCX variables: no ucx_info answers");
            return;
        }
        catalogues.add(ucx.get());
        libraries.put("ucx", ucx.get().library().replace("UCX ", ""));
        libraries.put("ucx_info", tool.orElseThrow().program().toString());
    }

    /** NCCL's plugins read variables with its prefix. CUDA's and HIP's prefixes are used by many programs, so nobody owns them. */
    private void readGpuLibraries() {
        List<Path> loaded = Procfs.mappedFiles();
        for (String name : List.of("nccl", "rccl")) {
            for (Path library : named(loaded.stream(), "lib" + name + "\\.so.*").toList()) {
                libraries.put(name + "_path", library.toString());
                Map<String, Syntax> own = variablesIn(Stream.of(library));
                boolean tells = !own.isEmpty();
                own.putAll(
                        variablesIn(PluginVariables.of(library, environment, PluginVariables.LOADER_CACHE).stream()));
                String label = name.toUpperCase(Locale.ROOT);
                catalogues.add(new Catalogue(
                        label + " " + libraries.get(name),
                        variable -> tells
                                && variable.matches("(NCCL|" + label + ")_.*")
                                && !variable.matches(NOT_READ_BY_NCCL),
                        own));
            }
        }
        catalogues.add(new Catalogue(
                "the GPU's runtime",
                _ -> false,
                variablesIn(named(loaded.stream(), "lib(cuda|amdhip64|hsa-runtime64)\\.so.*"))));
    }

    private void checkGpuSupport(OmpiInfo info) {
        Set<String> names = new HashSet<>();
        catalogues.forEach(catalogue -> names.addAll(catalogue.variables().keySet()));
        for (String gpu : gpus) {
            // Before 5.0 Open MPI leaves ROCm to UCX.
            if (!info.builtFor(gpu)
                    && !(gpu.equals("rocm") && names.stream().anyMatch(name -> name.startsWith("UCX_ROCM_")))) {
                findings.add(Fault.of(
                        "the host has a GPU, but " + libraries.get("mpi") + " has no " + gpu
                                + " support, so --backend mpi cannot use GPU memory (NCCL and RCCL do not need it)",
                        "load an Open MPI and a UCX that were built with --with-" + gpu));
            }
        }
    }

    private Stream<Path> mpiFolder() {
        return Stream.ofNullable(libraries.get("mpi_path"))
                .map(path -> Path.of(path).resolveSibling(""));
    }

    private Stream<Path> programPath() {
        return Folders.of(environment, "PATH").stream();
    }

    private Stream<Path> searchPath() {
        return Folders.of(environment, "LD_LIBRARY_PATH").stream();
    }

    private static Stream<Path> named(Stream<Path> files, String regex) {
        return files.filter(file -> file.toFile().getName().matches(regex));
    }

    private static Map<String, Syntax> variablesIn(Stream<Path> libraries) {
        return libraries
                .flatMap(library -> LibraryText.variableNames(library).stream())
                .collect(Collectors.toMap(name -> name, _ -> Syntax.ANY, (one, _) -> one, HashMap::new));
    }
}
