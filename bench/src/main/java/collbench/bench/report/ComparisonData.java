package collbench.bench.report;

import collbench.bench.analysis.Comparison;
import collbench.bench.analysis.Curve;
import collbench.bench.analysis.CurveSet;
import collbench.bench.analysis.Gap;
import collbench.bench.analysis.Party;
import collbench.bench.analysis.Ratio;
import collbench.bench.analysis.RunGroup;
import collbench.bench.results.ResultCsv;
import collbench.bench.results.ResultJson;
import collbench.core.result.Point;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import de.siegmar.fastcsv.writer.CsvWriter;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A comparison for programs to read. */
final class ComparisonData {
    private static final List<String> COLUMNS = List.of(
            "group",
            "runs",
            "collective",
            "algorithm",
            "type",
            "op",
            "root",
            "in_place",
            "bytes",
            "time_us",
            "busbw_gb_s",
            "min_time_us",
            "max_time_us",
            "reference",
            "speed_ratio",
            "low",
            "high",
            "gap",
            "group_size",
            "group_stride");

    private ComparisonData() {}

    static String json(Comparison comparison, List<String> warnings) throws IOException {
        Conclusion conclusion = Conclusion.of(comparison);
        ObjectNode json = ResultJson.mapper()
                .createObjectNode()
                .put("answer", conclusion.answer().name().toLowerCase(Locale.ROOT))
                .put("headline", conclusion.headline());
        PassText.of(comparison).ifPresent(text -> json.put("pass", text));
        ArrayNode gaps = json.putArray("gaps");
        comparison
                .gaps()
                .forEach(gap -> gaps.addObject()
                        .put("faster", gap.faster().name())
                        .put("slower", gap.slower().name())
                        .put("collective", gap.series().collective())
                        .put("from_bytes", gap.fromBytes())
                        .put("to_bytes", gap.toBytes())
                        .put("ratio", gap.ratio().value())
                        .put("low", gap.ratio().low())
                        .put("high", gap.ratio().high())
                        .put("algorithm", gap.series().algorithm())
                        .put("type", gap.series().type())
                        .put("op", gap.series().op())
                        .put("root", gap.series().root())
                        .put("in_place", gap.series().inPlace())
                        .putPOJO("groups", gap.series().groups())
                        .putPOJO("slower_hosts", gap.slower().hosts())
                        .putPOJO("slower_files", files(gap.slower())));
        comparison.sensitivity().ifPresent(seen -> {
            json.put("smallest_visible_ratio", seen.visible());
            if (conclusion.answer() == Conclusion.Answer.CANNOT_TELL && !comparison.workloadsDiffer()) {
                json.put("runs_needed", seen.launchesNeeded());
            }
        });
        ArrayNode groups = json.putArray("groups");
        comparison
                .sides()
                .forEach(side -> groups.addObject()
                        .put("name", side.name())
                        .put("runs", side.repeats())
                        .putPOJO("hosts", side.party().hosts())
                        .putPOJO("files", files(side.party())));
        json.putPOJO("differences", comparison.differences())
                .putPOJO(
                        "warnings",
                        Stream.of(warnings, conclusion.failures(), conclusion.unfairness())
                                .flatMap(List::stream)
                                .toList())
                .putPOJO("method", conclusion.method());
        return ResultJson.mapper().writeValueAsString(json) + "\n";
    }

    /** A row for each group, series and size. */
    static String csv(Comparison comparison) throws IOException {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (CurveSet set : comparison.sets()) {
            List<Gap> gaps = comparison.gaps().stream().filter(set::has).toList();
            for (Curve curve : set.curves()) {
                curve.points().forEach(point -> rows.add(row(comparison, set, curve, point, gaps)));
            }
        }
        StringWriter text = new StringWriter();
        try (CsvWriter csv = CsvWriter.builder().build(text)) {
            csv.writeRecord(COLUMNS);
            rows.forEach(
                    row -> csv.writeRecord(row.stream().map(ResultCsv::cell).toList()));
        }
        return text.toString();
    }

    private static List<@Nullable Object> row(
            Comparison comparison, CurveSet set, Curve curve, Point point, List<Gap> gaps) {
        DoubleSummaryStatistics times = curve.eachAt(point.bytes()).stream()
                .mapToDouble(RunGroup::timeUs)
                .summaryStatistics();
        Optional<Ratio> interval = comparison.speedRatio(set, curve, point.bytes());
        List<Gap> here = gaps.stream().filter(gap -> gap.covers(point.bytes())).toList();
        boolean slower = here.stream().anyMatch(gap -> gap.slower().name().equals(curve.name()));
        boolean faster = here.stream().anyMatch(gap -> gap.faster().name().equals(curve.name()));
        return Arrays.<@Nullable Object>asList(
                curve.name(),
                times.getCount(),
                point.collective(),
                point.algorithm(),
                point.type(),
                point.op(),
                point.root(),
                point.inPlace(),
                point.bytes(),
                point.timeUs(),
                point.busbwGbS(),
                times.getMin(),
                times.getMax(),
                set.reference().name(),
                set.speedRatio(curve, point.bytes()),
                interval.map(Ratio::low).orElse(null),
                interval.map(Ratio::high).orElse(null),
                slower ? "slower" : faster ? "faster" : "",
                point.groups() == null ? null : point.groups().size(),
                point.groups() == null ? null : point.groups().stride());
    }

    private static List<String> files(Party party) {
        return party.files().stream().map(Path::toString).toList();
    }
}
