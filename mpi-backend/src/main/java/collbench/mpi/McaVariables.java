package collbench.mpi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import collbench.core.BenchException;
import collbench.core.host.Libc;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/**
 * The parameters of a started Open MPI, wherever they were set. MPI_T reaches the same ones, but starting it loads every
 * component that the job had left out. A component that is not in use has none.
 */
record McaVariables(MpiLibrary library) {
    /** {@code MCA_BASE_VAR_SOURCE_SET}. */
    private static final int SET_BY_A_CALL = 4;

    Optional<Integer> number(String name) {
        return storage(name, Integer.BYTES).map(value -> value.get(JAVA_INT, 0));
    }

    /** For a C {@code bool}. */
    boolean isOn(String name) {
        return storage(name, 1).filter(value -> value.get(JAVA_BYTE, 0) != 0).isPresent();
    }

    Optional<String> text(String name) {
        return storage(name, Long.BYTES)
                .map(value -> value.get(JAVA_LONG, 0))
                .filter(address -> address != 0)
                .map(Libc::string)
                .filter(text -> !text.isEmpty());
    }

    void set(String name, int value) {
        try (Arena arena = Arena.ofConfined()) {
            long address = arena.allocateFrom(JAVA_INT, value).address();
            int index = index(name).orElse(-1);
            if (library.bind("mca_base_var_set_value", index, address, Integer.BYTES, SET_BY_A_CALL, 0)
                            .invoke(0)
                    != 0) {
                throw BenchException.badEnvironment(
                        library.version() + " does not let " + name + " be set to " + value);
            }
        }
    }

    private Optional<Integer> index(String name) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment index = arena.allocate(JAVA_INT);
            int code = library.bind(
                            "mca_base_var_find_by_name",
                            arena.allocateFrom(name).address(),
                            index.address())
                    .invoke(0);
            return code == 0 ? Optional.of(index.get(JAVA_INT, 0)) : Optional.empty();
        }
    }

    private Optional<MemorySegment> storage(String name, int bytes) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment address = arena.allocate(JAVA_LONG);
            return index(name)
                    .filter(index -> library.bind("mca_base_var_get_value", index, address.address(), 0, 0)
                                    .invoke(0)
                            == 0)
                    .map(_ -> Libc.view(address.get(JAVA_LONG, 0), bytes));
        }
    }
}
