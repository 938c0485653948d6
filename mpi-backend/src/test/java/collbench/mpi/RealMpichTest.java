package collbench.mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import collbench.core.backend.BackendOptions;
import collbench.core.backend.Job;
import collbench.core.backend.JobProvider.World;
import collbench.core.host.Libc;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** On the MPICH that scripts/setup installs, whose network modules are ucx and then ofi. */
class RealMpichTest {
    private static final String LIBRARY = "../.deps/mpich/lib/libmpi.so.12";
    private static final String NETMOD = "MPIR_CVAR_CH4_NETMOD";

    @BeforeAll
    static void needsMpichAndStaysOnThisHost() {
        assumeTrue(Files.exists(Path.of(LIBRARY)) || "true".equals(System.getenv("CI")), "there is no MPICH");
        List.of("UCX_NET_DEVICES", "NCCL_SOCKET_IFNAME", "OMPI_MCA_btl_tcp_if_include")
                .forEach(name -> Libc.setenv(name, "lo", true));
    }

    @BeforeEach
    @AfterEach
    void forgetTheChoice() {
        List.of(NETMOD, "MPIR_PARAM_CH4_NETMOD", "MPICH_CH4_NETMOD").forEach(Libc::unsetenv);
    }

    @ParameterizedTest
    @CsvSource({"ofi,ofi,ofi", "ucx,ucx,ucx", "tcp,,ucx"})
    void aModuleIsNamedOnlyIfTheLibraryHasIt(String asked, String named, String used) {
        MpiImplementation mpich = MpiLibrary.open(LIBRARY).implementation();

        mpich.select(asked);

        assertThat(Libc.getenv(NETMOD)).isEqualTo(Optional.ofNullable(named));
        assertThat(mpich.transport()).isEqualTo(used);
    }

    @ParameterizedTest
    @CsvSource({
        "MPIR_CVAR_CH4_NETMOD,ofi",
        "MPIR_CVAR_CH4_NETMOD,OFI",
        "MPIR_PARAM_CH4_NETMOD,ofi",
        "MPICH_CH4_NETMOD,ofi"
    })
    void theSitesChoiceStandsAndIsReported(String variable, String value) {
        Libc.setenv(variable, value, true);
        MpiImplementation mpich = MpiLibrary.open(LIBRARY).implementation();

        mpich.select("ucx");

        assertThat(mpich.transport()).isEqualTo("ofi");
    }

    @Test
    void theControlVariableOutranksItsOlderName() {
        Libc.setenv("MPICH_CH4_NETMOD", "ucx", true);
        Libc.setenv(NETMOD, "ofi", true);

        assertThat(MpiLibrary.open(LIBRARY).implementation().transport()).isEqualTo("ofi");
    }

    /** MPICH has room for 2,048 communicators. MPI starts once in a process, so this is the only test that starts it. */
    @Test
    void freedJobsMakeRoomForMoreAndTheWorldOutlivesAFree() {
        World world = new MpiJobProvider()
                .start(new BackendOptions(
                        "host",
                        Optional.empty(),
                        BackendOptions.FFM,
                        Optional.of(LIBRARY),
                        1,
                        false,
                        0,
                        OptionalInt.empty(),
                        Optional.empty()));
        try {
            Job job = world.job();
            for (int i = 0; i < 2100; i++) {
                job.split(0).free();
                job.node().free();
            }
            Job old = job.split(0);
            old.free();
            Job withTheSameHandle = job.split(0);
            old.free();
            job.free();

            assertThat(withTheSameHandle.max(5)).isEqualTo(5);
            assertThat(job.max(7)).isEqualTo(7);
        } finally {
            world.finish();
        }
    }
}
