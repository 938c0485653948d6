package collbench.bench.engine;

import collbench.bench.node.SlurmPlace;
import collbench.bench.node.Topology;
import collbench.bench.node.TopologyFile;
import collbench.core.result.RankInfo;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Where a job's topology comes from: a file, which only the first rank's host needs to have, or else Slurm's variables. */
public record TopologySource(Optional<Path> file) {
    private record Located(int rank, SlurmPlace place) {}

    /**
     * Gives every worker the same topology, or the same {@link Refusal}. All call it together, from {@link
     * Experiment#prepare}.
     */
    public Topology load(Session session) {
        Map<String, SlurmPlace> places = new LinkedHashMap<>();
        // The result tells apart containers that have one name.
        List<RankInfo> ranks = session.leads() ? session.result().devices() : List.of();
        session.gather(List.of(new Located(session.world().rank(0), SlurmPlace.of(System.getenv()))))
                .forEach(worker -> places.putIfAbsent(ranks.get(worker.rank).host(), worker.place));
        return session.broadcast(Refusal.agree(
                session.job(),
                session.progress(),
                () -> session.leads()
                        ? file.map(path -> TopologyFile.read(path, places)).orElseGet(() -> SlurmPlace.topology(places))
                        : Topology.UNKNOWN));
    }
}
