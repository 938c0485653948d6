package collbench.mpi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import collbench.core.backend.NativeCall;
import collbench.core.host.Libc;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** What Open MPI must be told before it starts, and what it reveals of its choices afterwards. */
final class OpenMpiSettings {
    static final List<String> TRANSPORTS = List.of("ucx", "ob1", "ofi");

    /** Of {@code mca_component_name} in {@code mca_base_component_t}; the same from 3.1 to 5.0. */
    private static final int COMPONENT_NAME_OFFSET = 84;

    private OpenMpiSettings() {}

    /** The JVM uses SIGSEGV for null checks and safepoints. UCX and PSM would take it for a crash. */
    static void protectSignals() {
        Libc.setenv("UCX_ERROR_SIGNALS", "", true);
        Libc.setenv("UCX_DEBUG_SIGNO", "0", true);
        Libc.setenv("IPATH_NO_BACKTRACE", "1", true);
        Libc.setenv("HFI_NO_BACKTRACE", "1", true);
    }

    /**
     * What the user has set stays, and the outcome is verified later. ob1 is left as a last resort because MPI_Init
     * would otherwise abort, where we can give a clear message.
     */
    static void select(String transport) {
        switch (transport) {
            case "ucx" -> {
                prefer("pml", "ucx,ob1");
                // Without these, UCX steps back on a node that has no InfiniBand.
                prefer("pml_ucx_tls", "any");
                prefer("pml_ucx_devices", "any");
            }
            case "ofi" -> {
                prefer("pml", "cm,ob1");
                prefer("mtl", "ofi");
            }
            default -> prefer("pml", transport);
        }
    }

    /** Some builds have CUDA support but leave it off. Asking for it in a build without it is fatal. */
    static void enableCuda(MpiLibrary library) {
        OptionalLong built = library.find("opal_built_with_cuda_support");
        if (built.isPresent() && Libc.view(built.getAsLong(), 1).get(JAVA_BYTE, 0) != 0) {
            prefer("opal_cuda_support", "true");
        }
    }

    /** The point-to-point layer in use, or for {@code cm} the library beneath it. */
    static String transport(MpiLibrary library) {
        String layer = Libc.string(library.symbol("mca_pml_base_selected_component") + COMPONENT_NAME_OFFSET);
        if (!layer.equals("cm")) {
            return layer;
        }
        long component = Libc.view(library.symbol("ompi_mtl_base_selected_component"), Long.BYTES)
                .get(JAVA_LONG, 0);
        return Libc.string(component + COMPONENT_NAME_OFFSET);
    }

    /** A device pointer crashes an MPI that does not know its kind. */
    static boolean supports(MpiLibrary library, String gpuMemory) {
        String query = "MPIX_Query_" + gpuMemory + "_support";
        if (library.find(query).isPresent()) {
            return library.bind(query).invoke(0) == 1;
        }
        // Before 5.0 Open MPI knows nothing of ROCm, and leaves it to UCX.
        return transport(library).equals("ucx")
                && LibraryFinder.mappedFile("self", "/libuct_" + gpuMemory).isPresent();
    }

    /** UCX's version, if UCX is loaded. */
    static Optional<String> ucxVersion() {
        return LibraryFinder.mappedFile("self", "/libucp.so").map(OpenMpiSettings::ucxVersion);
    }

    @SuppressWarnings("restricted")
    private static String ucxVersion(Path libucp) {
        MemorySegment function =
                SymbolLookup.libraryLookup(libucp, Arena.global()).findOrThrow("ucp_get_version_string");
        return Libc.string(new NativeCall(function).invokeWide(0));
    }

    private static void prefer(String parameter, String value) {
        Libc.setenv("OMPI_MCA_" + parameter, value, false);
    }
}
