package collbench.bench.report;

import static collbench.bench.report.Gauges.label;
import static java.util.Objects.requireNonNull;

import collbench.bench.analysis.Comparison;
import collbench.bench.analysis.Grouping;
import collbench.bench.analysis.Judgement;
import collbench.bench.analysis.RunGroup;
import collbench.bench.analysis.RunSummary;
import collbench.core.result.RunResult;
import collbench.core.result.Suspect;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Locale;

/** The verdict formats for a run's own {@code --output}, which has no history to judge by. */
public final class RunReports {
    private RunReports() {}

    public static void html(List<RunResult> runs, OutputStream out) throws IOException {
        HtmlReport.write(
                new ReportInput(
                        new Comparison(Grouping.of(runs.stream()
                                .flatMap(run -> groups(run).stream())
                                .toList())),
                        List.of(),
                        List.of(),
                        List.of(),
                        List.of()),
                out);
    }

    public static void junit(List<RunResult> runs, OutputStream out) throws IOException {
        JUnitXml.write(judged(runs), out);
    }

    public static void prometheus(List<RunResult> runs, OutputStream out) throws IOException {
        Gauges gauges = new Gauges("");
        addVerdicts(runs, gauges);
        runs.stream().filter(run -> run.survey() != null).forEach(run -> addSuspects(run, gauges));
        gauges.write(out);
    }

    static void addVerdicts(List<RunResult> runs, Gauges gauges) {
        PrometheusText.add(judged(runs), gauges);
    }

    private static void addSuspects(RunResult run, Gauges gauges) {
        gauges.declare(
                "collbench_locate_slowdown_ratio", "For each part that is blamed, its time over the typical one.");
        for (Suspect suspect : requireNonNull(run.suspects())) {
            gauges.sample(
                    label("kind", suspect.kind().name().toLowerCase(Locale.ROOT))
                            + label("part", suspect.title())
                            + label(
                                    "host",
                                    suspect.withinOneHost() ? suspect.hosts().getFirst() : ""),
                    suspect.slowdown());
        }
    }

    private static List<Judgement> judged(List<RunResult> runs) {
        return runs.stream().flatMap(run -> judged(run).stream()).toList();
    }

    private static List<Judgement> judged(RunResult run) {
        Instant start = run.startTime() == null ? Instant.now() : Instant.parse(run.startTime());
        return groups(run).stream()
                .map(group -> Judgement.of(run, new RunSummary(group, start)))
                .toList();
    }

    private static List<RunGroup> groups(RunResult run) {
        return RunGroup.merge(Path.of(run.tool()), List.of(run), List.of());
    }
}
