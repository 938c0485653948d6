package collbench.bench.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import collbench.bench.engine.RunListener;
import collbench.bench.experiment.locate.Locate;
import collbench.bench.results.AtomicFile;
import collbench.bench.text.HostNames;
import collbench.core.result.RunResult;
import collbench.core.result.Status;
import collbench.core.result.Suspect;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;

/** {@code --exclude-file}: the hosts with a fault of their own, for {@code sbatch --exclude}. */
record ExcludeFile(Path path) implements RunListener {
    @Override
    public void started(Supplier<RunResult> soFar) {
        AtomicFile.checkWritable(path);
    }

    @Override
    public void ending(RunResult result) {
        List<String> slow = result.suspects() == null ? List.of() : Locate.excluded(result.suspects());
        boolean judged = result.survey() != null && result.survey().judged();
        if (result.certificate() != null) {
            slow = result.certificate().slowHosts().stream()
                    .map(HostNames::shortName)
                    .distinct()
                    .toList();
            judged = result.status() == Status.OK
                    && result.certificate().unjudged().isEmpty()
                    && !result.allChecks().isEmpty();
        }
        // Only a search that could have found a host may clear the list.
        if (!slow.isEmpty() || judged) {
            String hosts = String.join(",", slow);
            AtomicFile.write(path, out -> out.write((hosts.isEmpty() ? "" : hosts + "\n").getBytes(UTF_8)));
            System.out.println("Wrote " + (hosts.isEmpty() ? "no host" : hosts) + " to " + path);
        }
        if (result.suspects() != null && !result.suspects().stream().allMatch(Suspect::withinOneHost)) {
            System.out.println("The hosts of a slow uplink, rail or link are sound, so they are not in " + path);
        }
    }
}
