package collbench.bench.engine.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.gpu.StandIn;
import collbench.bench.testing.Launch;
import collbench.bench.testing.Outcome;
import collbench.core.host.Libc;
import collbench.core.result.RunResult;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PreflightIT {
    private static final String QUICK = "all_reduce -b 8 -e 8 -n 2 --tail-samples 0";
    private static final String HOST = Libc.hostname();

    @TempDir
    Path folder;

    private static Launch onRank1(Launch launch, String shell) {
        return launch.wrapped("sh", "-c", "[ $OMPI_COMM_WORLD_RANK != 1 ] || { " + shell + "; }; exec \"$@\"", "-");
    }

    @Test
    void worldsOfOneAreRefusedOnce() {
        // As under another MPI's launcher, the processes learn their rank but find nobody to connect to.
        Outcome outcome = Launch.bench(QUICK + " --backend mpi")
                .ranks(2)
                .wrapped(
                        "sh",
                        "-c",
                        "exec env -i HOME=\"$HOME\" PATH=\"$PATH\" OMPI_MCA_ess_singleton_isolated=1 UCX_NET_DEVICES=lo OMPI_MCA_btl=self PMI_RANK=$OMPI_COMM_WORLD_RANK PMI_SIZE=2 \"$@\"",
                        "-")
                .run()
                .exits(3);

        assertThat(outcome.messages())
                .singleElement()
                .asString()
                .contains("started 2 processes", "world has 1", "libmpi", "--mpi-library");
        assertThat(outcome.rows()).isEmpty();
    }

    @Test
    void differentArgumentsAreListedAndRefused() {
        Outcome outcome = onRank1(Launch.bench(QUICK + " --backend mpi").ranks(3), "set -- \"$@\" -d half")
                .run()
                .exits(3);

        assertThat(outcome.messages())
                .singleElement()
                .asString()
                .contains("ranks 0, 2 on " + HOST + " have 'all_reduce", "rank 1 on " + HOST + " has ", "-d half'");
        assertThat(outcome.rows()).isEmpty();
    }

    @Test
    void aSettingAVersionAndASharedCoreAreWarnedOfAndRecorded() {
        Path json = folder.resolve("run.json");
        Launch launch = StandIn.HOST_CUDA.in(
                Launch.bench(QUICK + " --backend nccl --output", json).ranks(2));
        Outcome outcome = onRank1(launch, "export NCCL_ALGO=Tree STAND_IN_NCCL_VERSION=21805")
                .wrapped(
                        "sh",
                        "-c",
                        "exec taskset -c $(grep -oP 'Cpus_allowed_list:\\s*\\K\\d+' /proc/self/status) \"$@\"",
                        "-")
                .run()
                .exits(0);

        RunResult result = Outcome.result(json);
        assertThat(result.warnings())
                .satisfiesExactly(
                        first -> assertThat(first)
                                .contains("rank 0 on " + HOST + " has no NCCL_ALGO, nccl=2.")
                                .endsWith("rank 1 on " + HOST + " has NCCL_ALGO=Tree, nccl=2.18.5"),
                        second -> assertThat(second).startsWith("ranks 0-1 on " + HOST + " share a core"));
        assertThat(outcome.warnings()).hasSize(2);
        assertThat(result.transport()).startsWith("socket");
    }
}
