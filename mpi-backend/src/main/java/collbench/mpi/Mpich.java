package collbench.mpi;

import static java.util.Map.entry;
import static java.util.Objects.requireNonNull;

import collbench.core.BenchException;
import collbench.core.data.ReduceOp;
import collbench.core.host.Libc;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** MPICH, and the libraries that keep its binary interface: Intel MPI, Cray MPICH and MVAPICH. Handles are fixed ints. */
record Mpich(MpiLibrary library) implements MpiImplementation {
    /** mpi.h refers to this function, so every library with the interface exports it. */
    static final String MARK = "MPIR_Dup_fn";

    // From mpi.h.
    private static final Map<String, Integer> CONSTANTS = Map.ofEntries(
            entry("COMM_WORLD", 0x44000000),
            entry("COMM_TYPE_SHARED", 1),
            entry("ERRORS_RETURN", 0x54000001),
            entry("INFO_NULL", 0x1c000000),
            entry("IN_PLACE", -1),
            entry("STATUS_IGNORE", 1),
            entry("BYTE", 0x4c00010d),
            entry("INT", 0x4c000405),
            entry("FLOAT", 0x4c00040a),
            entry("DOUBLE", 0x4c00080b),
            entry("INT8_T", 0x4c000137),
            entry("INT32_T", 0x4c000439),
            entry("INT64_T", 0x4c00083a),
            entry("UINT8_T", 0x4c00013b),
            entry("UINT16_T", 0x4c00023c),
            entry("UINT32_T", 0x4c00043d),
            entry("UINT64_T", 0x4c00083e),
            entry("MAX", 0x58000001),
            entry("MIN", 0x58000002),
            entry("SUM", 0x58000003),
            entry("PROD", 0x58000004));

    private static final int MPIX_GPU_SUPPORT_CUDA = 0;
    private static final int MPIX_GPU_SUPPORT_HIP = 2;

    /** One setting under three names, the strongest first. */
    private static final List<String> NETMOD =
            List.of("MPIR_CVAR_CH4_NETMOD", "MPIR_PARAM_CH4_NETMOD", "MPICH_CH4_NETMOD");

    @Override
    public long constant(String name) {
        return requireNonNull(CONSTANTS.get(name), name);
    }

    @Override
    public long operation(ReduceOp op) {
        return constant(op.name());
    }

    @Override
    public int handleBytes() {
        return Integer.BYTES;
    }

    /** Naming a module that the library lacks would abort MPI_Init, where we can give a clear message. */
    @Override
    public void select(String transport) {
        if (chosenModule().isEmpty() && networkModules(library.description()).contains(transport)) {
            Libc.setenv(NETMOD.getFirst(), transport, true);
        }
    }

    /** MPICH starts with the module that is named or not at all, and without a name with its first. */
    @Override
    public String transport() {
        List<String> modules = networkModules(library.description());
        if (!modules.isEmpty()) {
            return chosenModule().filter(modules::contains).orElse(modules.getFirst());
        }
        // Intel's and Cray's libraries do not name their device, and each is built on one network library.
        if (LibraryFinder.mappedFile("self", "/libfabric.so").isPresent()) {
            return "ofi";
        }
        return LibraryFinder.mappedFile("self", "/libucp.so").isPresent() ? "ucx" : "unknown";
    }

    @Override
    public String transportAdvice() {
        return "look for " + NETMOD.getFirst() + ", and check that mpichversion lists it under Device";
    }

    @Override
    public Optional<String> prepare(String memory) {
        return CrayGpuSupport.isCray(library) ? CrayGpuSupport.load(library, memory) : Optional.empty();
    }

    /** Cray's version 8 is cut from MPICH 3.4, which has only the older query, and no number in it for AMD's GPUs. */
    @Override
    public boolean supports(String gpuMemory) {
        if (CrayGpuSupport.isCray(library)) {
            return CrayGpuSupport.supports(gpuMemory);
        }
        boolean amd = gpuMemory.equals("rocm");
        String query = "MPIX_Query_" + (amd ? "hip" : gpuMemory) + "_support";
        if (library.find(query).isPresent()) {
            return library.bind(query).invoke(0) == 1;
        }
        try {
            return library.ask("MPIX_GPU_query_support", amd ? MPIX_GPU_SUPPORT_HIP : MPIX_GPU_SUPPORT_CUDA) == 1;
        } catch (BenchException noSuchFunctionOrGpu) {
            return false;
        }
    }

    /** From a line such as "MPICH Device: ch4:ucx ofi". An older device, such as ch3:nemesis, counts as one module. */
    static List<String> networkModules(String description) {
        Matcher device = Pattern.compile("Device\\h*:\\h*(?:ch4:)?(\\S.*)").matcher(description);
        return device.find() ? List.of(device.group(1).strip().split("[ ,]+")) : List.of();
    }

    private static Optional<String> chosenModule() {
        return NETMOD.stream()
                .flatMap(name -> Libc.getenv(name).stream())
                .findFirst()
                .map(name -> name.toLowerCase(Locale.ROOT));
    }
}
