package collbench.bench.cli;

import collbench.bench.engine.TopologySource;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** {@code --topology}, for the commands that need to know the switches. */
final class TopologyOption {
    @Option(
            names = "--topology",
            paramLabel = "FILE",
            description = "Slurm's topology.conf, or a CSV of host and switch (Slurm's variables, if they are set).")
    private @Nullable Path file;

    TopologySource source() {
        return new TopologySource(Optional.ofNullable(file));
    }
}
