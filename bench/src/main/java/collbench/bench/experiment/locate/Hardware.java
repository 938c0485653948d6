package collbench.bench.experiment.locate;

import collbench.bench.engine.Session;
import collbench.bench.node.RankPort;
import collbench.bench.node.Sysfs;
import collbench.core.backend.Member;
import collbench.core.gpu.NcclBackend;
import collbench.core.gpu.NcclSettings;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a rank runs on, as far as it is known.
 *
 * @param gpu its bus id
 * @param port such as {@code mlx5_3:1}
 */
record Hardware(@Nullable String gpu, @Nullable String port) {
    /** Gives the worker that leads that of each rank. Every worker calls it together. */
    static List<Hardware> gather(Session session) {
        boolean nccl = session.selection().backend() instanceof NcclBackend;
        Map<String, String> settings = nccl
                ? NcclSettings.ofThisProcess(session.selection().backend().label())
                        .values()
                : System.getenv();
        return session.gather(session.world().communicator().members().stream()
                .map(Member::memory)
                .map(memory -> {
                    String gpu = memory.onHost() ? null : memory.device().busId();
                    return new Hardware(
                            gpu,
                            RankPort.of(Sysfs.ofThisHost(), settings, nccl, gpu).orElse(null));
                })
                .toList());
    }
}
