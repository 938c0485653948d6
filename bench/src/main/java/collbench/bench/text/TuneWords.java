package collbench.bench.text;

import static java.util.Objects.requireNonNull;

import collbench.core.result.RankInfo;
import collbench.core.result.RunResult;
import collbench.core.result.Tuning;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** A result of {@code tune} as the rules file and the reports word it. */
public final class TuneWords {
    private TuneWords() {}

    /** What a rules file opens with. No line has a control character, so each stays a comment. */
    public static List<String> heading(RunResult run) {
        Tuning tuning = requireNonNull(run.tuning());
        List<String> lines = new ArrayList<>();
        lines.add("Rules for " + tuning.library() + ", from collbench " + run.toolVersion() + " at " + run.startTime());
        lines.add("Measured on " + shape(run) + ": "
                + Words.some(
                        run.devices().stream().map(RankInfo::host).distinct().toList()));
        lines.add("Devices: "
                + Words.some(run.devices().stream()
                        .map(RankInfo::deviceName)
                        .distinct()
                        .toList()));
        lines.add("Transport " + run.transport() + ", " + run.memory() + " memory, network "
                + (run.network() == null ? "unknown" : run.network().label()));
        lines.add("Command: collbench " + String.join(" ", run.arguments()));
        run.settings().forEach((name, value) -> lines.add("Setting: " + name + "=" + value));
        run.labels().forEach((key, value) -> lines.add("Label: " + key + "=" + value));
        run.warnings().forEach(warning -> lines.add("Warning: " + warning));
        byCollective(tuning)
                .forEach((collective, sizes) -> lines.add(collective + ", " + span(sizes) + ": "
                        + (rules(tuning, collective) == 0
                                ? "no gain was confirmed"
                                : times(speedup(tuning, sizes)) + " times as fast over all sizes")));
        return lines.stream().map(line -> line.replaceAll("\\p{Cc}", " ")).toList();
    }

    /** Such as "8 ranks on 2 hosts". */
    public static String shape(RunResult run) {
        return run.ranks() + " ranks on "
                + Words.count(requireNonNull(run.tuning()).hosts(), "host");
    }

    public static Map<String, List<Tuning.Size>> byCollective(Tuning tuning) {
        return tuning.sizes().stream()
                .collect(Collectors.groupingBy(Tuning.Size::collective, LinkedHashMap::new, Collectors.toList()));
    }

    public static long rules(Tuning tuning, String collective) {
        return tuning.rules().stream()
                .filter(rule -> rule.collective().equals(collective))
                .count();
    }

    public static String span(List<Tuning.Size> sizes) {
        return Words.span(sizes.stream().map(Tuning.Size::bytes).toList());
    }

    /** What the file gains, as the geometric mean over these sizes. One that has no rule counts as 1. */
    public static double speedup(Tuning tuning, List<Tuning.Size> sizes) {
        return Math.exp(sizes.stream()
                .mapToDouble(size -> size.gain() != null && (tuning.verify() || size.outcome() == Tuning.Outcome.FASTER)
                        ? Math.log(size.gain().speedup())
                        : 0)
                .average()
                .orElse(0));
    }

    public static String times(double speedup) {
        return String.format(Locale.ROOT, "%.2f", speedup);
    }
}
