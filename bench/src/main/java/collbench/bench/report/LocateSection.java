package collbench.bench.report;

import static java.util.Objects.requireNonNull;

import collbench.bench.analysis.Comparison;
import collbench.bench.report.Block.Chart;
import collbench.bench.report.Block.HeatMap;
import collbench.bench.text.SurveyWords;
import collbench.core.Sizes;
import collbench.core.result.Finding;
import collbench.core.result.RankInfo;
import collbench.core.result.RunResult;
import collbench.core.result.Survey;
import collbench.core.result.Suspect;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * The verdict of {@code locate}, and heat maps of its pairs: a slow host is a bright cross, a slow uplink a bright band, and a
 * slow link a bright cell.
 */
final class LocateSection implements Section {
    /** Beyond this, neighbours share a row and a column, which show the worst of them. */
    private static final int MOST_ROWS = 64;

    private static final int MOST_LINES = 6;

    @Override
    public List<Card> cards(ReportInput input) {
        return located(input.comparison()).map(LocateSection::card).toList();
    }

    /** The top of a page that is about one such run alone. */
    static Optional<Banner> banner(Comparison comparison) {
        return located(comparison)
                .filter(_ -> comparison.sides().size() == 1)
                // Any other failure comes first.
                .filter(run -> run.allFindings().stream()
                        .allMatch(finding -> finding.kind().compareTo(Finding.Kind.SLOW) >= 0))
                .findFirst()
                .map(run -> {
                    Survey survey = requireNonNull(run.survey());
                    List<String> slow = slow(run);
                    if (slow.isEmpty()) {
                        return new Banner(
                                survey.judged() ? "good" : "plain",
                                survey.judged()
                                        ? "Nothing is slow"
                                        : survey.levels().isEmpty() ? "Too few ranks for a verdict" : "Cannot tell",
                                Stream.concat(
                                                run.allFindings().stream().map(Finding::text),
                                                SurveyWords.limits(survey).stream())
                                        .toList(),
                                List.of());
                    }
                    return new Banner(
                            "bad",
                            "Slow: " + slow.getFirst().split(": ", 2)[0]
                                    + (slow.size() > 1 ? " and " + (slow.size() - 1) + " more" : ""),
                            slow.stream().limit(MOST_LINES).toList(),
                            List.of());
                });
    }

    /** Each as "what: evidence". A fabric that slowed evenly has a finding but no suspect, and an old result no findings. */
    private static List<String> slow(RunResult run) {
        return Stream.concat(
                        run.allFindings().stream()
                                .filter(finding -> finding.kind() == Finding.Kind.SLOW)
                                .map(Finding::text),
                        suspects(run).stream().map(suspect -> suspect.title() + ": " + suspect.evidence()))
                .distinct()
                .toList();
    }

    /** What was typical, and what the verdict does not cover. */
    static List<String> scope(Survey survey) {
        return Stream.concat(
                        survey.levels().stream().map(level -> SurveyWords.typical(survey, level)),
                        SurveyWords.limits(survey).stream())
                .toList();
    }

    private static Stream<RunResult> located(Comparison comparison) {
        return comparison.sides().stream().flatMap(side -> side.runs().stream()).filter(run -> run.survey() != null);
    }

    private static List<Suspect> suspects(RunResult run) {
        return Objects.requireNonNullElse(run.suspects(), List.of());
    }

    private static Card card(RunResult run) {
        Survey survey = requireNonNull(run.survey());
        List<Block> blocks = new ArrayList<>();
        if (!suspects(run).isEmpty()) {
            blocks.add(new Block.Table(
                    List.of("slow", "hosts", "evidence"),
                    suspects(run).stream()
                            .map(suspect -> List.of(
                                    suspect.title(),
                                    suspect.kind() == Suspect.Kind.RAIL ? "all" : String.join(", ", suspect.hosts()),
                                    suspect.evidence()))
                            .toList()));
        }
        Set<Long> shown = new TreeSet<>(
                List.of(survey.sizesBytes().getFirst(), survey.sizesBytes().getLast()));
        suspects(run).forEach(suspect -> shown.add(suspect.bytes()));
        blocks.add(new Block.Charts(
                shown.stream().map(bytes -> heatMap(run, survey, bytes)).toList()));
        blocks.add(new Block.Note(survey.pairs().size() + " pairs of ranks in " + survey.rounds() + " rounds"
                + (survey.topology() == null ? "" : ", with the topology from " + survey.topology())
                + ". The maps show first measurements; only what stayed slow when retested is blamed."));
        if (!scope(survey).isEmpty()) {
            blocks.add(new Block.Items(scope(survey)));
        }
        return new Card("Pairs", true, blocks);
    }

    /** Of hosts, with the pairs within each on the diagonal; or, for a job on one host, of ranks. */
    private static Chart heatMap(RunResult run, Survey survey, long bytes) {
        boolean oneHost = run.devices().stream().map(RankInfo::host).distinct().count() == 1;
        List<String> nameOfRank = run.devices().stream()
                .map(rank -> oneHost ? "rank " + rank.rank() : rank.host())
                .toList();
        List<String> names = nameOfRank.stream().distinct().toList();
        int perRow = Math.ceilDiv(names.size(), MOST_ROWS);
        List<String> rows = new ArrayList<>();
        Map<String, Integer> rowOfName = new HashMap<>();
        for (int first = 0; first < names.size(); first += perRow) {
            List<String> together = names.subList(first, Math.min(names.size(), first + perRow));
            together.forEach(name -> rowOfName.put(name, rows.size()));
            rows.add(together.getFirst() + (together.size() > 1 ? "–" + together.getLast() : ""));
        }
        int size = survey.sizesBytes().indexOf(bytes);
        double[][] worst = new double[rows.size()][rows.size()];
        // The colours span at least this, so that an even fabric looks even.
        double most = size == 0 ? 3 : 1.25;
        for (Survey.Pair pair : survey.pairs()) {
            int row = requireNonNull(rowOfName.get(nameOfRank.get(pair.ranks().getFirst())));
            int column =
                    requireNonNull(rowOfName.get(nameOfRank.get(pair.ranks().getLast())));
            worst[row][column] = Math.max(worst[row][column], pair.slowdown().get(size));
            worst[column][row] = worst[row][column];
            most = Math.max(most, worst[row][column]);
        }
        return new HeatMap(
                (size == 0 ? "Latency" : "Time at " + Sizes.format(bytes)) + " over a typical pair's",
                run.backend() + " over " + run.transport(),
                List.of(),
                "×",
                rows,
                rows,
                Arrays.stream(worst)
                        .map(row -> Block.plotted(Arrays.stream(row)))
                        .toList(),
                1,
                most);
    }
}
