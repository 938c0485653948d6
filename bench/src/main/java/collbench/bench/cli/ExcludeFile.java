package collbench.bench.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import collbench.bench.engine.RunListener;
import collbench.bench.experiment.locate.Locate;
import collbench.bench.results.AtomicFile;
import collbench.core.result.RunResult;
import java.nio.file.Path;
import java.util.function.Supplier;

/** {@code --exclude-file}: the hosts with a fault of their own, for {@code sbatch --exclude}. */
record ExcludeFile(Path path) implements RunListener {
    @Override
    public void started(Supplier<RunResult> soFar) {
        AtomicFile.checkWritable(path);
    }

    @Override
    public void ending(RunResult result) {
        if (result.suspects() != null) {
            String hosts = String.join(",", Locate.excluded(result.suspects()));
            AtomicFile.write(path, out -> out.write((hosts.isEmpty() ? "" : hosts + "\n").getBytes(UTF_8)));
            System.out.println("Wrote " + (hosts.isEmpty() ? "no host" : hosts) + " to " + path);
        }
    }
}
