package collbench.bench.sites;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.contract.Contract;
import collbench.bench.testing.Launch;
import collbench.bench.testing.Outcome;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the sweeps of {@code scripts/stack-matrix} do not reach: every handle of MPICH, and the wrong choices. */
class OtherMpiIT {
    @Test
    void mpichPassesTheContract() {
        assertThat(underMpich("--backend mpi")
                        .main(Contract.class)
                        .run()
                        .exits(0)
                        .out())
                .contains(Contract.PASSED, "2 ranks");
    }

    @ParameterizedTest
    @CsvSource({"--transport ob1, MPICH 5.0.2 is using ucx", "--binding mpijava, do not work with MPICH"})
    void whatMpichCannotDoIsSaidOnce(String words, String cause) {
        assertThat(underMpich(words).run().exits(3).messages())
                .singleElement()
                .asString()
                .contains(cause);
    }

    @Test
    void anOpenMpiWithoutUcxSaysWhatItHasInstead() {
        Path mpirun = SiteMpi.OPEN_MPI_3.prefix().resolve("bin/mpirun");

        Outcome outcome = Launch.bench("--transport ucx")
                .under(mpirun.toString(), "--allow-run-as-root", "--oversubscribe", "-np", "2")
                .run()
                .exits(3);

        assertThat(outcome.messages()).singleElement().asString().contains("Open MPI v3.1.4 is using ob1");
    }

    @Test
    void aLibraryThatWasNamedIsNeverReplacedByAnother() {
        assertThat(Launch.bench("--mpi-library /nonexistent/libmpi.so")
                        .run()
                        .exits(3)
                        .messages())
                .singleElement()
                .asString()
                .contains("cannot load the MPI library /nonexistent/libmpi.so");
    }

    private static Launch underMpich(String words) {
        return Launch.bench(words).under(SiteMpi.MPICH.prefix() + "/bin/mpirun", "-iface", "lo", "-np", "2");
    }
}
