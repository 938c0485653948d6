package collbench.bench.report;

import collbench.bench.analysis.Estimate;
import collbench.bench.results.ResultCsv;
import collbench.bench.results.ResultJson;
import collbench.bench.results.trace.JobWorkload;
import collbench.bench.results.trace.JobWorkload.Row;
import collbench.bench.results.trace.WorkloadSummary;
import collbench.bench.text.Words;
import collbench.core.Sizes;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import de.siegmar.fastcsv.writer.CsvWriter;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What {@code compare --workload} prints. Every format says that the times are estimates. */
public record EstimateReport(JobWorkload workload, List<Estimate> estimates, List<String> warnings) {
    private static final List<String> COLUMNS =
            List.of("group collective type bytes calls group_size group_stride estimated_time_us estimated_pass_time_us"
                    .split(" "));

    public String in(ComparisonFormat format) throws IOException {
        return switch (format) {
            case TEXT -> written(new PlainText());
            case MD -> written(new Markdown());
            case CSV -> csv();
            case JSON -> json();
        };
    }

    /** What was left out and assumed, for which the CSV has no place. */
    public List<String> caveats() {
        return Stream.concat(
                        WorkloadSummary.caveats(workload).stream(),
                        estimates.stream()
                                .flatMap(estimate -> estimate.assumptions().stream())
                                .map(assumption -> "Assumed: " + assumption + "."))
                .distinct()
                .toList();
    }

    /** What makes the estimates no like-for-like comparison, or one of them a blend. */
    public static List<String> unfairness(List<Estimate> estimates) {
        List<String> lines = new ArrayList<>();
        if (estimates.stream()
                        .flatMap(estimate -> estimate.allRanks().stream())
                        .distinct()
                        .count()
                > 1) {
            lines.add("not like for like: the rows on all ranks have "
                    + estimates.stream()
                            .map(estimate -> Words.and(estimate.allRanks()) + " ranks in " + estimate.side())
                            .collect(Collectors.joining(", ")));
        }
        estimates.stream()
                .filter(estimate -> !estimate.mixtures().isEmpty())
                .forEach(estimate -> lines.add(estimate.side() + " mixes sweeps that differ in "
                        + Words.some(estimate.mixtures(), 3, "; ") + "; give each kind a --group of its own"));
        return lines;
    }

    private String written(Document text) {
        text.paragraph("Estimate: one pass of " + workload.source() + " would take "
                + estimates.stream()
                        .map(estimate -> Words.time(estimate.passTimeUs()) + " in " + estimate.side())
                        .collect(Collectors.joining(", "))
                + ".");
        text.paragraph("These times are read off the sweeps, and hold the noise of their launches. Groups that run at"
                + " once may slow each other, which only replay measures. " + ReplayTables.ALONE);
        text.items(warnings.stream().map(warning -> "Warning: " + warning).toList());
        text.items(caveats());
        List<List<String>> rows = new ArrayList<>();
        for (int i = 0; i < workload.rows().size(); i++) {
            Row row = workload.rows().get(i);
            List<String> cells = new ArrayList<>(
                    List.of(row.calls() + " x " + row.collective().label() + " of "
                            + Sizes.format(row.bytes()) + " " + row.type().label() + " "
                            + WorkloadSummary.groups(row.groupSize(), row.groupStride())));
            for (Estimate estimate : estimates) {
                cells.add(Words.time((double) row.calls() * estimate.timesUs().get(i)));
            }
            rows.add(cells);
        }
        text.table(new Block.Table(
                Stream.concat(Stream.of("Estimated time of"), estimates.stream().map(Estimate::side))
                        .toList(),
                rows));
        return text.toString();
    }

    private String csv() throws IOException {
        StringWriter text = new StringWriter();
        try (CsvWriter csv = CsvWriter.builder().build(text)) {
            csv.writeRecord(COLUMNS);
            for (Estimate estimate : estimates) {
                for (int i = 0; i < workload.rows().size(); i++) {
                    csv.writeRecord(
                            cells(estimate, i).stream().map(ResultCsv::cell).toList());
                }
            }
        }
        return text.toString();
    }

    private String json() throws IOException {
        ObjectNode json = ResultJson.mapper().createObjectNode().put("workload", workload.source());
        ArrayNode sides = json.putArray("estimates");
        for (Estimate estimate : estimates) {
            ArrayNode rows = sides.addObject()
                    .put(COLUMNS.getFirst(), estimate.side())
                    .put(COLUMNS.getLast(), estimate.passTimeUs())
                    .putArray("rows");
            for (int i = 0; i < workload.rows().size(); i++) {
                ObjectNode row = rows.addObject();
                List<@Nullable Object> cells = cells(estimate, i);
                IntStream.range(1, COLUMNS.size() - 1)
                        .filter(column -> cells.get(column) != null)
                        .forEach(column -> row.putPOJO(COLUMNS.get(column), cells.get(column)));
            }
        }
        json.putPOJO("caveats", caveats()).putPOJO("warnings", warnings);
        return ResultJson.mapper().writeValueAsString(json) + "\n";
    }

    private List<@Nullable Object> cells(Estimate estimate, int index) {
        Row row = workload.rows().get(index);
        boolean grouped = row.groupSize() != Row.ALL_RANKS;
        return Arrays.<@Nullable Object>asList(
                estimate.side(),
                row.collective().label(),
                row.type().label(),
                row.bytes(),
                row.calls(),
                grouped ? row.groupSize() : null,
                grouped ? row.groupStride() : null,
                estimate.timesUs().get(index),
                estimate.passTimeUs());
    }
}
