package collbench.bench.analysis;

import java.nio.file.Path;
import java.util.List;

/** One end of a {@link Gap}: a group, a node, or a node's peers. */
public record Party(String name, List<String> hosts, List<Path> files) {
    public static Party of(String name, List<RunGroup> launches) {
        return new Party(
                name,
                launches.stream()
                        .flatMap(launch -> launch.ranksByHost().keySet().stream())
                        .distinct()
                        .toList(),
                launches.stream().map(RunGroup::file).distinct().toList());
    }
}
