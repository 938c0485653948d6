package collbench.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class MpichTest {
    @Test
    void theDeviceLineListsTheNetworkModules() {
        assertThat(Mpich.networkModules("MPICH ABI:  17:2:5\nMPICH Device:       ch4:ucx ofi\nMPICH configure: -x"))
                .containsExactly("ucx", "ofi");
        assertThat(Mpich.networkModules("MPICH Device:\tch4:ofi,ucx\n")).containsExactly("ofi", "ucx");
        assertThat(Mpich.networkModules("MPICH Device:    \tch3:nemesis\n")).containsExactly("ch3:nemesis");
        assertThat(Mpich.networkModules("Intel(R) MPI Library 2021.10 for Linux* OS\n"))
                .isEmpty();
    }
}
