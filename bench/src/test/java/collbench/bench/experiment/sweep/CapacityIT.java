package collbench.bench.experiment.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.gpu.StandIn;
import collbench.bench.testing.Launch;
import collbench.bench.testing.Outcome;
import collbench.bench.testing.Programs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which sizes are dropped for want of memory. */
class CapacityIT {
    private static final String BRIEFLY = " -n 1 --tail-samples 0 -O 1";

    /** nccl-tests' rule leaves 12 MiB of this GPU: three buffers of 4 MiB, or two of 6. */
    @ParameterizedTest
    @CsvSource({"-c 0, 6291456", "-c 1, 4194304", "-c 0 --algorithm ring, 4194304"})
    void withoutCheckingAGpuNeedsOnlyTwoBuffers(String flags, String largest) {
        Launch launch = Launch.bench("all_reduce --backend rccl -g 1 -b 4M -e 8M -i 2M " + flags + BRIEFLY)
                .env("STAND_IN_MEMORY_MIB", 2048 + 12);

        assertThat(StandIn.HOST_HIP.in(launch).run().exits(0).rows().getLast()).startsWith(largest);
    }

    @Test
    void hostBuffersKeepToTheLimitOfAControlGroup() {
        Outcome outcome = limitedTo40Mib(Launch.bench("all_reduce --backend threads -t 2 -b 2M -e 64M" + BRIEFLY));

        assertThat(outcome.rows()).hasSize(2);
        assertThat(outcome.err()).contains("skipping 8 MiB to 64 MiB: the memory holds messages of 4.5 MiB at most");
    }

    @Test
    void thePinnedBuffersOfAllGpusShareThatLimit() {
        Outcome outcome = limitedTo40Mib(
                StandIn.HOST_HIP.in(Launch.bench("all_gather --backend rccl -g 4 -Y host -b 1M -e 64M" + BRIEFLY)));

        assertThat(outcome.rows()).hasSize(2);
        assertThat(outcome.err()).contains("skipping 4 MiB to 64 MiB: the memory holds messages of 3 MiB at most");
    }

    /** The launch alone sees plain files in place of the kernel's, with a limit on the top group of either version. */
    private static Outcome limitedTo40Mib(Launch launch) {
        Programs.requireNamespaces();
        String script = """
                mount -t tmpfs none /sys/fs/cgroup && mkdir /sys/fs/cgroup/memory &&
                echo 41943040 | tee /sys/fs/cgroup/memory.max >/sys/fs/cgroup/memory/memory.limit_in_bytes && exec "$@"
                """;
        launch.under("sh", "-c", script, "sh").javaFlag("-XX:-UseContainerSupport");
        boolean root = System.getProperty("user.name").equals("root");
        return launch.under("unshare", root ? "-m" : "-rm").run().exits(0);
    }
}
