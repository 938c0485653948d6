package collbench.bench.experiment.locate;

import collbench.bench.engine.RankList;
import collbench.bench.text.Words;
import collbench.core.result.Suspect;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Joins what was confirmed, rank by rank, on the network and within the hosts, into the fewest suspects. */
final class Blame {
    private record Proof(Suspicion suspicion, String text) {}

    private static final Comparator<Proof> BY_SLOWDOWN =
            Comparator.comparingDouble(proof -> proof.suspicion.slowdown());

    private final Layout layout;
    private final Tree tree;
    private final List<Long> sizesBytes;
    private final List<Hardware> hardware;

    private final Map<Integer, Proof> slowOnNetwork = new HashMap<>();
    private final Map<Integer, Proof> slowWithinHost = new HashMap<>();
    private final List<Integer> judgedWithin = new ArrayList<>();
    private final List<Suspect> shared = new ArrayList<>();
    private final List<Suspect> links = new ArrayList<>();

    /** @param hardware of each rank */
    Blame(Layout layout, Tree tree, List<Long> sizesBytes, List<Hardware> hardware) {
        this.layout = layout;
        this.tree = tree;
        this.sizesBytes = sizesBytes;
        this.hardware = hardware;
    }

    void network(List<Claim> confirmed, int localRanks) {
        Map<Part, List<Claim>> byPart =
                confirmed.stream().collect(Collectors.groupingBy(Claim::part, LinkedHashMap::new, Collectors.toList()));
        byPart.forEach((part, claims) -> {
            switch (part) {
                case Part.End(int host) -> claims.forEach(claim -> end(host, claim));
                case Part.Rail() -> claims.forEach(this::rail);
                case Part.Uplink uplink -> uplink(uplink, claims, localRanks);
                case Part.Link(RankPair hosts) -> link(hosts, claims, localRanks);
            }
        });
    }

    /** Its ranks were timed with each other, and could have been found slow. */
    void judgedWithin(int host) {
        judgedWithin.add(host);
    }

    void rankWithinHost(int rank, Suspicion suspicion) {
        slowWithinHost.put(rank, new Proof(suspicion, "within the host " + evidence(suspicion)));
    }

    void linkWithinHost(int host, RankPair ranks, Suspicion suspicion) {
        links.add(suspect(
                Suspect.Kind.LINK,
                List.of(host),
                List.of(ranks.low(), ranks.high()),
                new Proof(suspicion, "against the same two local ranks of other hosts " + evidence(suspicion))));
    }

    boolean slowOnNetwork(int rank) {
        return slowOnNetwork.containsKey(rank);
    }

    /** Whether most of its ranks are slow, so far. */
    boolean wholeHost(int host) {
        return 2 * slowRanks(host).size() > layout.ranks(host).size();
    }

    /** What many hosts share comes first, and links last. */
    List<Suspect> suspects() {
        List<Suspect> suspects = new ArrayList<>(shared);
        List<String> slowHosts = new ArrayList<>();
        for (int host = 0; host < layout.hosts(); host++) {
            if (wholeHost(host)) {
                suspects.add(host(host));
                slowHosts.add(layout.name(host));
            } else {
                suspects.addAll(ranks(host));
            }
        }
        links.stream()
                .filter(link -> Collections.disjoint(link.hosts(), slowHosts))
                .forEach(suspects::add);
        return suspects;
    }

    private Suspect host(int host) {
        List<Integer> ranks = slowRanks(host);
        Proof worst = worst(ranks.stream().map(this::proof).toList());
        int all = layout.ranks(host).size();
        String text = (all == 1 ? "" : ranks.size() + " of its " + all + " ranks are slow; ") + worst.text;
        if (tree.aloneOnLeaf(host) && ranks.stream().noneMatch(slowWithinHost::containsKey)) {
            text += "; no other host of this job is on its switch, so it may be that switch's uplink";
        }
        return suspect(Suspect.Kind.HOST, List.of(host), ranks, new Proof(worst.suspicion, text));
    }

    /** A rank that is slow only on the network has a slow port, which it may share with others. */
    private List<Suspect> ranks(int host) {
        List<Suspect> suspects = new ArrayList<>();
        Map<Object, List<Integer>> byPort = new LinkedHashMap<>();
        for (int rank : slowRanks(host)) {
            Hardware own = hardware.get(rank);
            if (slowWithinHost.containsKey(rank) || !judgedWithin.contains(host)) {
                suspects.add(suspect(Suspect.Kind.RANK, List.of(host), List.of(rank), proof(rank))
                        .on(own.gpu(), own.port()));
            } else {
                byPort.computeIfAbsent(Objects.requireNonNullElse(own.port(), rank), _ -> new ArrayList<>())
                        .add(rank);
            }
        }
        for (List<Integer> ranks : byPort.values()) {
            Proof worst = worst(ranks.stream().map(this::proof).toList());
            Hardware own = hardware.get(ranks.getFirst());
            suspects.add(suspect(
                            Suspect.Kind.PORT,
                            List.of(host),
                            ranks,
                            new Proof(worst.suspicion, worst.text + "; not slow within its host"))
                    .on(ranks.size() == 1 ? own.gpu() : null, own.port()));
        }
        return suspects;
    }

    private void end(int host, Claim claim) {
        Proof proof = new Proof(
                claim.suspicion(),
                "slow with " + claim.slowPairs() + " of " + claim.pairs() + " other hosts; "
                        + evidence(claim.suspicion()));
        slowOnNetwork.merge(
                layout.rank(host, claim.suspicion().localRank), proof, (one, other) -> worst(List.of(one, other)));
    }

    private void rail(Claim claim) {
        List<Integer> hosts = IntStream.range(0, layout.hosts()).boxed().toList();
        List<Integer> ranks = ranksOn(hosts, List.of(claim));
        List<@Nullable String> ports = ranks.stream()
                .<@Nullable String>map(rank -> hardware.get(rank).port())
                .distinct()
                .toList();
        int rail = claim.suspicion().localRank;
        Proof proof = new Proof(
                claim.suspicion(),
                "local rank " + rail + " of all hosts, against the other rails " + evidence(claim.suspicion()));
        shared.add(suspect(Suspect.Kind.RAIL, hosts, ranks, proof)
                .at(null, rail)
                .on(null, ports.size() == 1 ? ports.getFirst() : null));
    }

    private void uplink(Part.Uplink uplink, List<Claim> claims, int localRanks) {
        List<Integer> hosts = uplink.side().stream().boxed().toList();
        List<Integer> rails = claims.stream()
                .map(claim -> claim.suspicion().localRank)
                .distinct()
                .toList();
        Claim worst = worstClaim(claims);
        boolean someRails = rails.size() < localRanks;
        String text = (someRails && rails.size() > 1 ? "on rails " + RankList.ranges(rails) + ", " : "")
                + worst.slowPairs() + " of " + worst.pairs() + " pairs that join "
                + Words.some(hosts.stream().map(layout::name).toList(), 4, ", ") + " to other hosts are slow; "
                + evidence(worst.suspicion())
                + (uplink.name().isEmpty() ? "; the sides are inferred from the timings" : "");
        shared.add(suspect(Suspect.Kind.SWITCH, hosts, ranksOn(hosts, claims), new Proof(worst.suspicion(), text))
                .at(
                        uplink.name().isEmpty() ? null : uplink.name(),
                        someRails && rails.size() == 1 ? rails.getFirst() : null));
    }

    private void link(RankPair ends, List<Claim> claims, int localRanks) {
        List<Integer> hosts = List.of(ends.low(), ends.high());
        List<Integer> ranks = ranksOn(hosts, claims);
        Suspicion worst = worstClaim(claims).suspicion();
        String text = (localRanks > 1 ? "ranks " + RankList.ranges(ranks) + ": " : "")
                + evidence(worst)
                + (layout.hosts() > 2 ? "; both ends are fine with other hosts" : "");
        links.add(suspect(Suspect.Kind.LINK, hosts, ranks, new Proof(worst, text)));
    }

    private List<Integer> ranksOn(List<Integer> hosts, List<Claim> claims) {
        return hosts.stream()
                .flatMap(host -> claims.stream().map(claim -> layout.rank(host, claim.suspicion().localRank)))
                .distinct()
                .sorted()
                .toList();
    }

    private List<Integer> slowRanks(int host) {
        return layout.ranks(host).stream()
                .filter(rank -> slowOnNetwork.containsKey(rank) || slowWithinHost.containsKey(rank))
                .toList();
    }

    private Proof proof(int rank) {
        List<Proof> proofs = Stream.of(slowOnNetwork.get(rank), slowWithinHost.get(rank))
                .filter(Objects::nonNull)
                .toList();
        return new Proof(
                worst(proofs).suspicion, proofs.stream().map(Proof::text).collect(Collectors.joining("; ")));
    }

    private static Proof worst(Collection<Proof> proofs) {
        return Collections.max(proofs, BY_SLOWDOWN);
    }

    private static Claim worstClaim(List<Claim> claims) {
        return Collections.max(
                claims, Comparator.comparingDouble(claim -> claim.suspicion().slowdown()));
    }

    private String evidence(Suspicion suspicion) {
        return suspicion.evidence(sizesBytes.get(suspicion.size));
    }

    private Suspect suspect(Suspect.Kind kind, List<Integer> hosts, List<Integer> ranks, Proof proof) {
        return new Suspect(
                kind,
                hosts.stream().map(layout::name).toList(),
                ranks,
                sizesBytes.get(proof.suspicion.size),
                proof.suspicion.slowdown(),
                proof.text);
    }
}
