package collbench.bench.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.contract.Contract;
import collbench.bench.testing.Launch;
import collbench.bench.testing.Outcome;

/** What the tests on stand-ins and those on real GPUs ask of a launch alike. */
final class GpuLaunches {
    private GpuLaunches() {}

    static void passesTheContract(Launch launch, String where) {
        assertThat(launch.main(Contract.class).run().exits(0).out()).contains(Contract.PASSED, where);
    }

    /** The run succeeds, and every table ends with no wrong element. */
    static Outcome validates(Launch launch) {
        Outcome outcome = launch.run().exits(0);
        assertThat(outcome.rows())
                .isNotEmpty()
                .allSatisfy(row -> assertThat(row.getLast()).isIn("0", "N/A"));
        assertThat(outcome.out()).contains("# Out of bounds values : 0 OK").doesNotContain("FAILED");
        return outcome;
    }

    /** The run ends with one message and no table. */
    static void isRefused(Launch launch, int status, String... words) {
        launch.run().isRefused(status, words);
    }
}
