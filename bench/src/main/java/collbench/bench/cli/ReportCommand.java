package collbench.bench.cli;

import collbench.bench.analysis.Acceptance;
import collbench.bench.analysis.CheckStatus;
import collbench.bench.analysis.Comparison;
import collbench.bench.analysis.Fleet;
import collbench.bench.analysis.Gap;
import collbench.bench.analysis.Grouping;
import collbench.bench.analysis.History;
import collbench.bench.analysis.HistoryLoader;
import collbench.bench.analysis.Judgement;
import collbench.bench.analysis.RunGroup;
import collbench.bench.analysis.RunSummary;
import collbench.bench.analysis.Setup;
import collbench.bench.analysis.Side;
import collbench.bench.report.HtmlReport;
import collbench.bench.report.ReportInput;
import collbench.bench.report.Sheet;
import collbench.bench.results.AtomicFile;
import collbench.bench.results.HistoryFolder;
import collbench.core.ExitStatus;
import collbench.core.result.RunResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "report", sortOptions = false, description = "Writes one HTML page that works offline.")
final class ReportCommand implements Callable<ExitStatus> {
    @Parameters(
            paramLabel = "FILE|DIR",
            description = "Files are compared, as by compare. A folder is a history: the files are judged"
                    + " by it or, with no files, its latest runs are.")
    private List<Path> paths = new ArrayList<>();

    @Option(
            names = "--output",
            paramLabel = "FILE.html",
            description = "The page (report.html). The sheet of certify may also be FILE.md.")
    private Path output = Path.of("report.html");

    @Mixin
    private GroupOptions given = new GroupOptions();

    @Mixin
    private VerdictOptions options = new VerdictOptions();

    @Mixin
    private InputOptions input = new InputOptions();

    private final List<RunGroup> launches = new ArrayList<>();
    private final List<Gap> slowRuns = new ArrayList<>();
    private final List<List<Judgement>> timelines = new ArrayList<>();
    private @Nullable Sheet sheet;

    @Override
    public ExitStatus call() {
        boolean markdown = output.toString().matches("(?is).*\\.md");
        String wrongName = "--output " + output + ": the name must end in .html, or in .md for a result of certify";
        Flags.refuseIf(!markdown && !output.toString().matches("(?is).*\\.html?"), wrongName);
        Flags.refuseIf(paths.isEmpty() && !given.isGiven(), "report needs files, a folder, or --group NAME=PATH");
        AtomicFile.checkWritable(output);
        ReportInput report = given.isGiven() ? ofGroups() : ofPaths();
        Flags.refuseIf(markdown && sheet == null, wrongName);
        AtomicFile.write(output, out -> {
            if (sheet == null) {
                HtmlReport.write(report, out);
            } else if (markdown) {
                sheet.writeMarkdown(out);
            } else {
                sheet.writeHtml(out);
            }
        });
        input.out().println("Wrote " + output);
        return ExitStatus.OK;
    }

    private ReportInput ofGroups() {
        Launches reader = new Launches(input);
        List<Side> sides = reader.sides(given.paths(paths, input.arguments()));
        if (options.hasFloors()) {
            sides.stream()
                    .flatMap(side -> side.launches().stream())
                    .forEach(launch -> addTimeline(
                            List.of(Judgement.withoutHistory(HistoryLoader.summary(launch))), List.of(launch)));
        }
        return new ReportInput(
                new Comparison(Grouping.given(sides)), timelines, List.of(), List.of(), reader.warnings());
    }

    private ReportInput ofPaths() {
        List<HistoryFolder> folders = paths.stream()
                .filter(Files::isDirectory)
                .map(HistoryFolder::new)
                .toList();
        List<String> skipped = new ArrayList<>();
        History past = History.joined(folders.stream()
                .map(folder -> HistoryLoader.load(folder, input.hints(), options.match(), skipped::add))
                .toList());
        skipped.forEach(input::warn);

        paths.stream().filter(path -> !Files.isDirectory(path)).forEach(file -> addFile(file, folders, past));
        if (launches.isEmpty()) {
            past.setupsWorthShowing().forEach(setup -> addLatest(setup, past));
        }
        Flags.refuseIf(launches.isEmpty(), "there is no result in " + paths.getFirst());
        Launches reader = new Launches(input);
        Comparison comparison = new Comparison(Grouping.of(reader.withoutCopies(launches)));
        skipped.addAll(reader.warnings());
        slowRuns.sort(Gap.WORST_FIRST);
        return new ReportInput(comparison, timelines, past.acceptances(), slowRuns, skipped);
    }

    private void addFile(Path file, List<HistoryFolder> folders, History past) {
        List<RunResult> runs = folders.isEmpty() ? input.read(file) : input.readNamed(file);
        if (runs.stream().anyMatch(run -> run.certificate() != null)) {
            Flags.refuseIf(
                    paths.size() > 1 || runs.size() > 1 || options.hasFloors(),
                    file + " is a result of certify, whose sheet stands alone; give report nothing else");
            sheet = new Sheet(runs.getFirst());
        }
        if (paths.size() > 1 || runs.size() > 1 || options.hasFloors()) {
            HistoryLoader.refuseTuning(file, runs);
        }
        List<RunGroup> groups = options.groups(file, runs);
        launches.addAll(Side.launchesIn(file, runs));
        for (RunGroup group : groups) {
            RunSummary night = HistoryLoader.summary(group);
            if (!folders.isEmpty()) {
                Path place = folders.stream()
                        .map(folder -> folder.placeOf(file, runs))
                        .filter(Files::exists)
                        .findFirst()
                        .orElse(file);
                addTimeline(past.judge(night, place), groups);
            } else if (options.hasFloors()) {
                addTimeline(List.of(Judgement.withoutHistory(night)), groups);
            }
        }
    }

    /** A few runs, too few for a verdict, are more use side by side than as a history. */
    private void addLatest(Setup setup, History past) {
        List<Judgement> timeline = past.judge(setup);
        List<RunGroup> groups = timeline.reversed().stream()
                .limit(timeline.getLast().verdict() == CheckStatus.TOO_LITTLE_HISTORY ? History.LEAST_NIGHTS : 1)
                .map(judgement -> judgement.night().file())
                .distinct()
                .flatMap(file -> RunGroup.merge(file, input.read(file), options.match()).stream())
                .filter(group -> group.setup().equals(setup))
                .toList();
        launches.addAll(groups.reversed());
        slowRuns.addAll(Fleet.slowRuns(sinceAccepted(setup, past)));
        addTimeline(timeline, groups.subList(0, 1));
    }

    /** A level that was accepted is not slow for being below the one before it. */
    private static List<RunSummary> sinceAccepted(Setup setup, History past) {
        Instant since = past.acceptances().stream()
                .map(Acceptance::night)
                .filter(night -> night.setup().equals(setup))
                .map(RunSummary::time)
                .max(Comparator.naturalOrder())
                .orElse(Instant.MIN);
        return past.nightsOf(setup).stream()
                .filter(night -> !night.time().isBefore(since))
                .toList();
    }

    private void addTimeline(List<Judgement> timeline, List<RunGroup> groups) {
        List<Judgement> judgements = new ArrayList<>(timeline);
        judgements.add(options.withFloors(judgements.removeLast(), groups));
        timelines.add(judgements);
    }
}
