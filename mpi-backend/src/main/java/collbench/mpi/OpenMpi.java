package collbench.mpi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import collbench.core.data.ReduceOp;
import collbench.core.host.Libc;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;

/** Open MPI, from 3.1 to 5.0. Its handles are the addresses of objects in the library. */
record OpenMpi(MpiLibrary library) implements MpiImplementation {
    static final String MARK = "ompi_mpi_comm_world";

    /** Of {@code mca_component_name} in {@code mca_base_component_t}; the same from 3.1 to 5.0. */
    private static final int COMPONENT_NAME_OFFSET = 84;

    @Override
    public long constant(String name) {
        return switch (name) {
            case "IN_PLACE" -> 1;
            case "STATUS_IGNORE", "COMM_TYPE_SHARED" -> 0;
            default -> library.symbol("ompi_mpi_" + name.toLowerCase(Locale.ROOT));
        };
    }

    @Override
    public long operation(ReduceOp op) {
        return constant("op_" + op.label());
    }

    @Override
    public int handleBytes() {
        return Long.BYTES;
    }

    /**
     * The rival is excluded, which leaves ob1 as a last resort: MPI_Init would otherwise abort, where we can give a clear
     * message. A list such as "ucx,ob1" would not do, since Open MPI tries only its first name.
     */
    @Override
    public void select(String transport) {
        switch (transport) {
            case "ucx" -> {
                prefer("pml", "^cm");
                // Without these, UCX steps back on a node that has no InfiniBand.
                prefer("pml_ucx_tls", "any");
                prefer("pml_ucx_devices", "any");
            }
            case "ofi" -> {
                prefer("pml", "^ucx");
                prefer("mtl", "ofi");
            }
            default -> prefer("pml", transport);
        }
    }

    /** Some builds have CUDA support but leave it off. Asking for it in a build without it is fatal. */
    @Override
    public Optional<String> prepare(String memory) {
        LocalBridges.leaveOutOfOpenMpi(library.path());
        OptionalLong built = library.find("opal_built_with_cuda_support");
        if (memory.equals("cuda")
                && built.isPresent()
                && Libc.view(built.getAsLong(), 1).get(JAVA_BYTE, 0) != 0) {
            prefer("opal_cuda_support", "true");
        }
        return Optional.empty();
    }

    /** The point-to-point layer in use, or for {@code cm} the library beneath it. */
    @Override
    public String transport() {
        String layer = Libc.string(library.symbol("mca_pml_base_selected_component") + COMPONENT_NAME_OFFSET);
        if (!layer.equals("cm")) {
            return layer;
        }
        long component = Libc.view(library.symbol("ompi_mtl_base_selected_component"), Long.BYTES)
                .get(JAVA_LONG, 0);
        return Libc.string(component + COMPONENT_NAME_OFFSET);
    }

    @Override
    public String transportAdvice() {
        return "look for a pml setting (--mca, OMPI_MCA_pml), and check that ompi_info lists it";
    }

    @Override
    public boolean supports(String gpuMemory) {
        String query = "MPIX_Query_" + gpuMemory + "_support";
        if (library.find(query).isPresent() && library.bind(query).invoke(0) == 1) {
            return true;
        }
        // An Open MPI that knows nothing of ROCm, as none did before 5.0, leaves it to UCX.
        return gpuMemory.equals("rocm")
                && transport().equals("ucx")
                && LibraryFinder.mappedFile("self", "/libuct_rocm").isPresent();
    }

    private static void prefer(String parameter, String value) {
        Libc.setenv("OMPI_MCA_" + parameter, value, false);
    }
}
