package collbench.core.gpu;

import static collbench.core.gpu.GpuMemoryProvider.deviceIndex;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class DeviceChoiceTest {
    @Test
    void eachLocalRankHasItsOwnDevice() {
        assertThat(deviceIndex(5, 1, 8, null)).isEqualTo(5);
        assertThat(deviceIndex(5, 2, 8, "-1")).isEqualTo(5);
    }

    @Test
    void aTaskThatSeesOnlyItsOwnDevicesUsesThose() {
        assertThat(deviceIndex(5, 1, 1, null)).isZero();
        assertThat(deviceIndex(5, 2, 2, null)).isEqualTo(1);
    }

    @Test
    void theVariableReplacesTheFirstDeviceOfEveryProcess() {
        assertThat(deviceIndex(4, 2, 8, "3")).isEqualTo(3);
        assertThat(deviceIndex(5, 2, 8, "3")).isEqualTo(4);
    }

    @Test
    void aBadVariableIsNamed() {
        assertThatThrownBy(() -> deviceIndex(0, 1, 8, "0,1")).hasMessageContaining("NCCL_TESTS_DEVICE is '0,1'");
        assertThatThrownBy(() -> deviceIndex(1, 2, 8, "7")).hasMessageContaining("asks for GPU 8");
    }

    @Test
    void partitionsOfOneGpuKeepDifferentBusIds() {
        assertThat(Gpu.describe(0, "0000:1B:00.0", "H100").busId()).isEqualTo("0000:1b:00");
        assertThat(Gpu.describe(1, "0000:1b:00.1", "MI300X").busId()).isEqualTo("0000:1b:00.1");
    }
}
