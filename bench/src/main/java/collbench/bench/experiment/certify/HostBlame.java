package collbench.bench.experiment.certify;

import static java.util.Objects.requireNonNull;

import collbench.core.result.Check;
import collbench.core.result.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Pins slow pairs on a host. A pair is as slow as the slower of its hosts, so the fastest pair that a host was in shows
 * what it can do at least. A host that has never reached the floor of a pair that it failed is a suspect. It is blamed once
 * it has failed with two partners that have reached that floor with others.
 */
final class HostBlame {
    private static final int WITNESSES = 2;

    /** In a rack that is close to the floor throughout, noise alone puts some hosts on each side of it. */
    private static final double CLEARLY_FASTER = 1.05;

    private final Rack rack;
    private final List<Check> checks;
    private final double minEfficiency;
    private final Map<String, List<Check>> pairsOfHost = new HashMap<>();
    private final Map<String, Double> bestGbS = new HashMap<>();
    private final Map<String, Double> bestOfLeafGbS = new HashMap<>();

    HostBlame(Rack rack, List<Check> checks, double minEfficiency) {
        this.rack = rack;
        this.checks = checks;
        this.minEfficiency = minEfficiency;
        for (Check pair : checks) {
            for (String host : pair.scope() == Check.Scope.PAIR ? pair.hosts() : List.<String>of()) {
                pairsOfHost.computeIfAbsent(host, _ -> new ArrayList<>()).add(pair);
                bestGbS.merge(host, pair.measuredGbS(), Math::max);
            }
        }
        rack.hostsByLeaf().forEach((leaf, hosts) -> {
            if (hosts.size() > 1) {
                hosts.forEach(host -> bestOfLeafGbS.merge(leaf, best(host), Math::max));
            }
        });
    }

    /** With those that failed alone. */
    List<String> slowHosts() {
        Set<String> failedAlone = checks.stream()
                .filter(check -> check.scope() == Check.Scope.HOST && check.verdict() == Verdict.FAIL)
                .map(check -> check.hosts().getFirst())
                .collect(Collectors.toSet());
        return rack.hosts().stream()
                .filter(host -> failedAlone.contains(host) || witnesses(host) >= WITNESSES)
                .toList();
    }

    /** A round in which each suspect meets a host that it has not met: another suspect, or else one that is none. */
    List<Probe> newPartners(boolean withSuspects) {
        List<String> hosts = rack.hosts();
        List<String> suspects = hosts.stream().filter(this::isSuspect).toList();
        Set<String> others = new LinkedHashSet<>(hosts);
        suspects.forEach(others::remove);
        Set<String> free = withSuspects ? new LinkedHashSet<>(suspects) : others;
        Map<String, Long> blocked = new HashMap<>();
        Map<String, Integer> places = new HashMap<>();
        for (String host : hosts) {
            places.put(host, places.size());
            blocked.put(
                    host,
                    failures(host)
                            .filter(pair -> !isSuspect(partner(pair, host)))
                            .count());
        }
        List<Probe> probes = new ArrayList<>();
        for (String suspect : suspects) {
            boolean proven = witnesses(suspect) >= WITNESSES
                    && failures(suspect).anyMatch(pair -> rack.shareALeaf(pair.hosts()));
            if (proven || (withSuspects && !free.remove(suspect))) {
                continue;
            }
            Set<String> met = pairs(suspect).map(pair -> partner(pair, suspect)).collect(Collectors.toSet());
            // The likeliest to be on the suspect's side of a slow uplink: those that it has slowed too, and neighbours.
            free.stream()
                    .filter(host -> !met.contains(host))
                    .min(Comparator.<String, Boolean>comparing(host -> !rack.shareALeaf(List.of(suspect, host)))
                            .thenComparing(blocked::get, Comparator.reverseOrder())
                            .thenComparingInt(host ->
                                    Math.abs(requireNonNull(places.get(host)) - requireNonNull(places.get(suspect)))))
                    .ifPresent(partner -> {
                        free.remove(partner);
                        probes.add(Probe.pair(List.of(suspect, partner)));
                    });
        }
        return probes;
    }

    private boolean isSuspect(String host) {
        return failures(host).anyMatch(pair -> best(host) < floor(pair));
    }

    /** None count where no host of its switch does better, since the switch may then be at fault. */
    private long witnesses(String host) {
        double bestOfLeaf = bestOfLeafGbS.getOrDefault(rack.leafOfHost().get(host), Double.POSITIVE_INFINITY);
        return failures(host)
                .filter(pair -> best(host) < floor(pair))
                .filter(pair -> Math.min(bestOfLeaf, best(partner(pair, host)))
                        >= Math.max(floor(pair), CLEARLY_FASTER * best(host)))
                .count();
    }

    private Stream<Check> pairs(String host) {
        return pairsOfHost.getOrDefault(host, List.of()).stream();
    }

    private Stream<Check> failures(String host) {
        return pairs(host).filter(pair -> pair.verdict() == Verdict.FAIL);
    }

    private double best(String host) {
        return bestGbS.getOrDefault(host, 0.0);
    }

    private double floor(Check pair) {
        return minEfficiency * requireNonNull(pair.expectedGbS());
    }

    private static String partner(Check pair, String host) {
        return pair.hosts().get(1 - pair.hosts().indexOf(host));
    }
}
