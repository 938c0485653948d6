package collbench.core.telemetry;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.gpu.StandIn;
import collbench.core.result.GpuInventory;
import collbench.core.result.GpuInventory.Pcie;
import collbench.core.result.GpuReading;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The same questions to both vendors' libraries. See monitored_gpus.h for the GPUs. */
class GpuMonitorIT {
    private static final String NVML = "libnvidia-ml.so.1";
    private static final String ROCM_6 = "libamd_smi.so.24";
    private static final String ROCM_7 = "libamd_smi.so";
    private static final String SOUND = "0000:a3:00";
    private static final String SICK = "0000:b0:00";
    private static final Pcie FULL = new Pcie(5, 16);

    @ParameterizedTest
    @ValueSource(strings = {NVML, ROCM_6, ROCM_7})
    void oldErrorsAndIdlenessAreNoFault(String library) {
        GpuMonitor gpu = find(library, SOUND).orElseThrow();
        GpuReading first = gpu.read();

        assertThat(first).isEqualTo(new GpuReading(55, 1980, 2619, List.of(), first.errors()));
        assertThat(first.errors()).containsEntry("ecc_corrected", 5L).containsEntry("ecc_uncorrected", 0L);
        assertThat(gpu.read().errorsSince(first)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {NVML, ROCM_6, ROCM_7})
    void aSickGpuShows(String library) {
        GpuMonitor gpu = find(library, SICK).orElseThrow();
        GpuReading first = gpu.read();

        assertThat(first).isEqualTo(new GpuReading(91, 1200, 2619, List.of("thermal"), first.errors()));
        assertThat(gpu.read().errorsSince(first))
                .isEqualTo(Map.of("ecc_corrected", 1L, "link_errors", 1L, "pcie_replays", 1L));
    }

    @ParameterizedTest
    @ValueSource(strings = {NVML, ROCM_6, ROCM_7})
    void whatIsNotSupportedIsNotKnown(String library) {
        GpuMonitor gpu = find(library, "0000:b1:00").orElseThrow();

        assertThat(gpu.read()).isEqualTo(new GpuReading(null, null, null, null, Map.of()));
        assertThat(gpu.inventory()).hasAllNullFieldsOrPropertiesExcept("driver", "linkKind");
        assertThat(find(library, "0001:a3:00")).isEmpty();
        assertThat(find(library, "0000:a3:00.1")).isEmpty();
    }

    @Test
    void linksAndVersionsAreReadInEachLayout() {
        assertThat(find(NVML, SICK).orElseThrow().inventory())
                .isEqualTo(new GpuInventory("570.86.15", "96.00.74.00.01", "NVLink", 17, 26.562, new Pcie(3, 8), FULL));
        assertThat(find(ROCM_7, SICK).orElseThrow().inventory())
                .isEqualTo(new GpuInventory("6.10.5", "022.040.003", "xGMI", 6, 64.0, new Pcie(3, 8), FULL));
        assertThat(find(ROCM_6, SOUND).orElseThrow().inventory())
                .isEqualTo(new GpuInventory("6.10.5", "022.040.003", "xGMI", null, null, FULL, FULL));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "0000:00:00", "cpu", "ffff:fe:1f"})
    void whatIsNoGpuIsNotFound(String busId) {
        assertThat(GpuMonitor.find(busId)).isEmpty();
    }

    private static Optional<GpuMonitor> find(String name, String busId) {
        Path file = (name.equals(NVML) ? StandIn.HOST_CUDA : StandIn.HOST_HIP).file("lib/" + name);
        ManagementLibrary library =
                ManagementLibrary.open(List.of(file.toString())).orElseThrow();
        PciAddress address = PciAddress.parse(busId).orElseThrow();
        return name.equals(NVML) ? Nvml.find(library, address) : AmdSmi.find(library, address);
    }
}
