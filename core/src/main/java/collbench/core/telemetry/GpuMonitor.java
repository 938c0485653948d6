package collbench.core.telemetry;

import collbench.core.result.GpuInventory;
import collbench.core.result.GpuReading;
import java.util.Optional;

/**
 * One GPU, as its vendor's management library sees it. A call can take milliseconds, so make none in a timed region. No
 * call fails: what the library or the GPU cannot tell is left unknown.
 */
public interface GpuMonitor {
    /**
     * The GPU at a {@code Device}'s bus id. Empty for host memory, and if neither NVML nor AMD SMI is there and knows it.
     */
    static Optional<GpuMonitor> find(String busId) {
        return PciAddress.parse(busId)
                .flatMap(address -> ManagementLibrary.open(Nvml.FILES)
                        .flatMap(library -> Nvml.find(library, address))
                        .or(() -> ManagementLibrary.open(AmdSmi.files())
                                .flatMap(library -> AmdSmi.find(library, address))));
    }

    GpuInventory inventory();

    GpuReading read();
}
