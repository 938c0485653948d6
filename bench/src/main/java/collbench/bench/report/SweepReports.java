package collbench.bench.report;

import collbench.bench.analysis.BusbwFloor;
import collbench.bench.analysis.Comparison;
import collbench.bench.analysis.Judgement;
import collbench.bench.analysis.Night;
import collbench.bench.analysis.RunGroup;
import collbench.core.result.RunResult;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;

/** The verdict formats for a sweep's own {@code --output}, which has no history to judge by. */
public final class SweepReports {
    private static final Pattern FLOOR = Pattern.compile("(?m)^--min-busbw[=\n](.+)");

    private SweepReports() {}

    public static void html(RunResult run, OutputStream out) throws IOException {
        HtmlReport.write(new ReportInput(new Comparison(groups(run)), List.of(), List.of(), List.of()), out);
    }

    public static void junit(RunResult run, OutputStream out) throws IOException {
        JUnitXml.write(judged(run), out);
    }

    public static void prometheus(RunResult run, OutputStream out) throws IOException {
        PrometheusText.write(judged(run), out);
    }

    private static List<Judgement> judged(RunResult run) {
        Instant start = run.startTime() == null ? Instant.now() : Instant.parse(run.startTime());
        // A result keeps its floors among its arguments, and a sweep that missed one must not look green.
        List<BusbwFloor> floors = FLOOR.matcher(String.join("\n", run.arguments()))
                .results()
                .map(floor -> BusbwFloor.parse(floor.group(1)))
                .toList();
        return groups(run).stream()
                .map(group -> Judgement.withoutHistory(new Night(group, start)).heldTo(floors, run.points()))
                .toList();
    }

    private static List<RunGroup> groups(RunResult run) {
        return RunGroup.merge(Path.of(run.tool()), List.of(run), List.of());
    }
}
