package collbench.bench.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.testing.Launch;
import collbench.bench.testing.Outcome;
import collbench.core.result.GpuInventory;
import collbench.core.result.GpuReading;
import collbench.core.result.RunResult;
import collbench.core.result.Sensors;
import collbench.core.result.Verdict;
import collbench.core.telemetry.GpuMonitor;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The real NVML, on one NVIDIA GPU. */
class NvidiaSoakIT {
    @TempDir
    Path folder;

    @BeforeEach
    void needsAGpu() {
        new NvidiaIT().needsAGpu();
    }

    @Test
    void aSoakHasTheGpusReadings() {
        Path json = folder.resolve("soak.json");
        Launch.bench("soak --backend nccl -g 1 --duration 10s --output", json)
                .run()
                .exits(0);

        RunResult run = Outcome.result(json);
        assertThat(run.verdict()).isEqualTo(Verdict.PASS);
        assertThat(run.soak().gpus()).hasSize(1);
        Sensors sensors = run.soak().timeline().getFirst().sensors();
        assertThat(sensors.maxTemperatureC()).isBetween(10, 110);
        assertThat(sensors.minClockMhz()).isBetween(100, 4000);
        assertThat(run.soak().coverage()).anyMatch(line -> line.contains("1 of 1 GPU"));
    }

    @Test
    void theInventoryAgreesWithNvidiaSmi() throws IOException {
        String[] told = new ProcessBuilder(
                        "nvidia-smi",
                        "--id=0",
                        "--format=csv,noheader,nounits",
                        "--query-gpu=pci.bus_id,driver_version,vbios_version,pcie.link.gen.max,pcie.link.width.max")
                .start()
                .inputReader()
                .readLine()
                .split(", ", -1);
        GpuMonitor gpu = GpuMonitor.find(told[0]).orElseThrow();
        GpuInventory inventory = gpu.inventory();

        assertThat(inventory.driver()).isEqualTo(told[1]);
        assertThat(inventory.firmware()).isEqualTo(told[2]);
        assertThat(inventory.pcieMax())
                .isEqualTo(new GpuInventory.Pcie(Integer.parseInt(told[3]), Integer.parseInt(told[4])));
        assertThat(gpu.read().errors()).containsKey(GpuReading.PCIE_REPLAYS);
        if (inventory.links() != null && inventory.links() > 0) {
            assertThat(inventory.linkGbS()).isBetween(20.0, 110.0);
            assertThat(gpu.read().errors()).containsKey(GpuReading.LINK_ERRORS);
        }
    }
}
