package collbench.bench.experiment.certify;

import collbench.bench.text.Words;
import collbench.core.result.Check;
import collbench.core.result.Finding;
import collbench.core.result.Verdict;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Puts the checks into a few findings: one for each slow host, and one for each kind of failure that none explains. */
record Conclusions(Rack rack, List<Check> checks, List<String> slowHosts, double minEfficiency) {
    List<Finding> findings() {
        List<Finding> findings = new ArrayList<>();
        Stream.concat(slowHosts.stream().map(this::ofHost), unexplained())
                .forEach(text -> findings.add(new Finding(Finding.Kind.SLOW, text)));
        grouped(checks.stream().filter(check -> check.verdict() == Verdict.UNKNOWN), Check::note)
                .forEach((reason, alike) -> findings.add(new Finding(
                        Finding.Kind.NOT_JUDGED,
                        Words.count(alike.size(), "check") + " ("
                                + String.join(
                                        ", ",
                                        grouped(alike.stream(), Check::kind).keySet())
                                + ") cannot be judged: " + reason)));
        if (checks.isEmpty()) {
            findings.add(new Finding(
                    Finding.Kind.NOT_JUDGED,
                    "one rank has no link to check; start a rank for each GPU with mpirun or srun"));
        }
        return findings;
    }

    private String ofHost(String host) {
        List<Check> failed = checks.stream()
                .filter(check ->
                        check.verdict() == Verdict.FAIL && check.hosts().contains(host))
                .toList();
        Optional<Check> alone = failed.stream()
                .filter(check -> check.scope() == Check.Scope.HOST)
                .findFirst();
        List<Check> pairs = failed.stream()
                .filter(check -> check.scope() == Check.Scope.PAIR)
                .toList();
        return "host " + host + " is slow "
                + alone.map(check -> "between its own ranks: " + figures(check))
                        .orElseGet(() -> "with " + Words.count(pairs.size(), "partner") + ": at best "
                                + figures(Collections.max(pairs, Comparator.comparingDouble(Check::measuredGbS))));
    }

    private Stream<String> unexplained() {
        List<Check> withoutSlowHosts = checks.stream()
                .filter(check -> Collections.disjoint(check.hosts(), slowHosts))
                .toList();
        return grouped(withoutSlowHosts.stream(), Check::kind).values().stream()
                .filter(alike -> alike.stream().anyMatch(check -> check.verdict() == Verdict.FAIL))
                .map(this::ofKind);
    }

    private String ofKind(List<Check> alike) {
        List<Check> failed =
                alike.stream().filter(check -> check.verdict() == Verdict.FAIL).toList();
        Check worst = Collections.min(failed, Comparator.comparingDouble(Check::efficiency));
        String text = (alike.size() == 1
                        ? worst.title() + ": "
                        : failed.size() + " of " + alike.size() + " " + worst.kind() + " checks fail, the worst "
                                + worst.title() + " with ")
                + figures(worst);
        if (worst.scope() != Check.Scope.PAIR) {
            return text;
        }
        if (failed.size() == alike.size()) {
            return text + ". No pair is fast enough, so no one host can be blamed";
        }
        return text + ". No host is shown to be at fault"
                + uplinks(failed).map("; the failures cross "::concat).orElse("") + ". Run locate to find the link";
    }

    /** The switches that all these pairs have exactly one host on. */
    private Optional<String> uplinks(List<Check> failed) {
        List<String> crossed = rack.hostsByLeaf().entrySet().stream()
                .filter(leaf -> failed.stream()
                        .allMatch(pair -> pair.hosts().stream()
                                        .filter(leaf.getValue()::contains)
                                        .count()
                                == 1))
                .map(Map.Entry::getKey)
                .toList();
        return crossed.isEmpty() ? Optional.empty() : Optional.of("the uplink of " + String.join(" and of ", crossed));
    }

    private String figures(Check check) {
        return Words.plain(check.measuredGbS()) + " GB/s, " + (int) (100 * check.efficiency()) + "% of the expected "
                + Words.plain(check.expectedGbS()) + " (needs " + Words.plain(100 * minEfficiency) + "%)";
    }

    private static Map<String, List<Check>> grouped(Stream<Check> checks, Function<Check, @Nullable String> key) {
        return checks.collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
    }
}
