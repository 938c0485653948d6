package collbench.core.result;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ranks and nights are compared by their settings, so these must not hold what changes with the host or the job. */
class SettingsTest {
    private static Map<String, String> environment(String assignments) {
        return Stream.of(assignments.split(" "))
                .map(assignment -> assignment.split("=", 2))
                .collect(Collectors.toMap(parts -> parts[0], parts -> parts[1]));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "MPIR_CVAR_CH3_INTERFACE_HOSTNAME=node7 MPICH_INTERFACE_HOSTNAME=node7 PMI_RANK=3",
                "I_MPI_PIN_INFO=x0,1 I_MPI_PIN_MAPPING=1:0 I_MPI_INFO_NUMA_NODE_MAP=mlx5_0:0 I_MPI_HYDRA_HOST_FILE=/tmp/81",
                "OMPI_MCA_ess_base_vpid=3 OMPI_MCA_orte_cpu_model=EPYC OMPI_MCA_mpi_oversubscribe=0 PMIX_MCA_ptl=tcp",
                "OMPI_MCA_num_procs=8 OMPI_MCA_cpu_type=x86_64 OMPI_MCA_initial_wdir=/work",
                "SLURM_STEP_GPUS=4,5 CUDA_VISIBLE_DEVICES=4,5 ROCR_VISIBLE_DEVICES=4,5",
                "SLURM_STEP_NICS=1 OMPI_MCA_btl_openib_if_include=mlx5_1",
                "FI_CXI_COLL_JOB_ID=81 FI_CXI_COLL_JOB_STEP_ID=0 FI_CXI_COLL_MCAST_TOKEN=x PALS_RANKID=3",
                "FLUX_JOB_TMPDIR=/tmp/f81 OMPI_MCA_btl_vader_backing_directory=/tmp/f81 OMPI_MCA_schizo=flux",
                "FLUX_TASK_RANK=3 CUDA_VISIBLE_DEVICES=3"
            })
    void whatALauncherSetsIsNoSetting(String assignments) {
        assertThat(Settings.of(environment(assignments))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "I_MPI_PIN_DOMAIN=socket",
                "MPIR_CVAR_NEMESIS_TCP_NETWORK_IFACE=ib0",
                "FI_CXI_RX_MATCH_MODE=hybrid",
                "CUDA_VISIBLE_DEVICES=4,5",
                "CUDA_VISIBLE_DEVICES=0-7 SLURM_STEP_GPUS=0",
                "OMPI_MCA_btl_openib_if_include=mlx5_1",
                "OMPI_MCA_btl_vader_backing_directory=/dev/shm FLUX_JOB_TMPDIR=/tmp/f81"
            })
    void whatAUserSetsIsKept(String assignments) {
        assertThat(Settings.of(environment(assignments)))
                .containsOnlyKeys(assignments.split("=", 2)[0]);
    }
}
