package collbench.bench.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import collbench.bench.analysis.Series;
import collbench.bench.analysis.Setup;
import collbench.bench.text.CliffWords;
import collbench.bench.text.Words;
import collbench.core.Sizes;
import collbench.core.result.Finding;
import collbench.core.result.Point;
import collbench.core.result.RankInfo;
import collbench.core.result.RunResult;
import collbench.core.result.Survey;
import collbench.core.result.Verdict;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A job's runs as Markdown, for a ticket or a wiki: the verdict, the set-up, and the figures. */
public final class MarkdownReport {
    private final Markdown text = new Markdown();

    private MarkdownReport() {}

    public static void write(List<RunResult> runs, OutputStream out) throws IOException {
        MarkdownReport report = new MarkdownReport();
        report.text.title("collbench: "
                + Verdict.of(runs.stream()
                                .flatMap(run -> run.allFindings().stream())
                                .toList())
                        .label());
        for (RunResult run : runs) {
            if (runs.size() > 1) {
                report.text.title(Setup.of(run, List.of()) + ": "
                        + requireNonNull(run.verdict()).label());
            }
            report.render(run);
        }
        out.write(report.text.toString().getBytes(UTF_8));
    }

    private void render(RunResult run) {
        TuneTables.write(run, text);
        ReplayTables.write(run, text);
        list("Findings", run.allFindings().stream().map(Finding::text).toList());
        list("Warnings", run.warnings());
        list(
                "Skipped",
                run.skipped().stream()
                        .map(skip -> skip.what() + ": " + skip.reason())
                        .toList());
        list("Cliffs", CliffWords.of(run));
        SoakTables.write(run, text);
        table("Set-up", List.of("What", "Value"), setUp(run));

        Map<Series, List<Point>> curves = new LinkedHashMap<>();
        run.points()
                .forEach(point -> curves.computeIfAbsent(Series.of(point), _ -> new ArrayList<>())
                        .add(point));
        curves.forEach((series, points) -> table(
                series.toString(),
                List.of("Size", "Time (us)", "algbw (GB/s)", "busbw (GB/s)", "p99 (us)", "Wrong"),
                points.stream()
                        .map(point -> List.of(
                                Sizes.format(point.bytes()),
                                Words.plain(point.timeUs()),
                                Words.plain(point.algbwGbS()),
                                Words.plain(point.busbwGbS()),
                                Words.plain(point.p99Us()),
                                Objects.toString(point.wrong(), "-")))
                        .toList()));
        Survey survey = run.survey();
        if (survey != null) {
            list("What was seen", LocateSection.scope(survey));
            table(
                    "Pairs of ranks, time in us",
                    Stream.concat(
                                    Stream.of("Ranks"),
                                    survey.sizesBytes().stream().map(Sizes::format))
                            .toList(),
                    survey.pairs().stream()
                            .map(pair -> Stream.concat(
                                            Stream.of(pair.ranks().stream()
                                                    .map(rank -> rank + " ("
                                                            + run.devices()
                                                                    .get(rank)
                                                                    .host() + ")")
                                                    .collect(Collectors.joining(", "))),
                                            pair.timeUs().stream().map(Words::plain))
                                    .toList())
                            .toList());
        }
    }

    private static List<List<String>> setUp(RunResult run) {
        Map<String, @Nullable Object> facts = new LinkedHashMap<>();
        facts.put("arguments", String.join(" ", run.arguments()));
        facts.put("start", run.startTime());
        facts.put("job", Setup.of(run, List.of()));
        facts.put(
                "hosts",
                Words.some(run.devices().stream().map(RankInfo::host).distinct().toList()));
        facts.put("transport", run.transport());
        facts.put("network", run.network() == null ? null : run.network().label());
        facts.put(run.tool(), run.toolVersion());
        facts.putAll(run.libraries());
        facts.putAll(run.settings());
        run.labels().forEach((key, value) -> facts.put("label " + key, value));
        return facts.entrySet().stream()
                .filter(fact -> fact.getValue() != null)
                .map(fact -> List.of(fact.getKey(), String.valueOf(fact.getValue())))
                .toList();
    }

    private void list(String heading, List<String> items) {
        if (!items.isEmpty()) {
            text.heading(heading);
            text.items(items);
        }
    }

    private void table(String heading, List<String> columns, List<List<String>> rows) {
        text.heading(heading);
        text.table(new Block.Table(columns, rows));
    }
}
