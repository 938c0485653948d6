package collbench.bench.report;

import collbench.bench.analysis.CheckStatus;
import collbench.bench.analysis.Comparison;
import collbench.bench.analysis.CurveSet;
import collbench.bench.analysis.Gap;
import collbench.bench.analysis.Judgement;
import collbench.bench.analysis.Party;
import collbench.bench.analysis.RunGroup;
import collbench.bench.report.Banner.Item;
import collbench.bench.report.Banner.Kind;
import collbench.bench.text.Words;
import collbench.core.result.Finding;
import collbench.core.result.Verdict;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Chooses what the top of the page says: a verdict, the worst gap, or a lone run's figures. */
final class Headlines {
    private final ReportInput input;
    private final Comparison comparison;
    private final Conclusion conclusion;
    private final SlowRuns slowRuns;
    private final Function<Gap, String> alsoIn;
    private final Map<Path, List<RunGroup>> launchesByFile;

    private Headlines(ReportInput input) {
        this.input = input;
        comparison = input.comparison();
        conclusion = Conclusion.of(comparison);
        slowRuns = SlowRuns.of(input);
        alsoIn = GapText.alsoIn(Stream.concat(comparison.gaps().stream(), input.slowRuns().stream())
                .toList());
        launchesByFile = input.launches().collect(Collectors.groupingBy(RunGroup::file));
    }

    static Banner of(ReportInput input) {
        Headlines headlines = new Headlines(input);
        return LocateSection.banner(input.comparison())
                .or(() -> SoakSection.banner(input))
                .orElseGet(headlines::choose)
                .with(headlines.warnings());
    }

    private Banner choose() {
        boolean compared = comparison.sides().size() > 1 || comparison.isFleet();
        boolean judged = input.verdicts().stream().anyMatch(run -> run.verdict() != CheckStatus.TOO_LITTLE_HISTORY);
        if (judged || (!input.verdicts().isEmpty() && !compared)) {
            return ofVerdicts();
        }
        return compared ? ScalingSection.banner(input).orElseGet(() -> withPassesFirst(ofComparison())) : ofOneSide();
    }

    /** A failed run, or a slow node among its peers, matters more still and keeps the headline. */
    private Banner withPassesFirst(Banner banner) {
        Optional<String> headline = comparison.workloadsDiffer()
                ? Optional.of(conclusion.headline())
                : PassText.passes(comparison)
                        .filter(set -> set.curves().size() > 1 && !comparison.isFleet())
                        .map(PassText::times);
        if (headline.isEmpty()
                || !comparison.failures().isEmpty()
                || headline.get().equals(banner.headline())) {
            return banner;
        }
        List<Gap> gaps = withSlowRuns(comparison.gaps());
        List<Item> items = gaps.isEmpty()
                ? List.of(new Item(Kind.FINDING, banner.headline(), ""))
                : gaps.stream().map(this::item).toList();
        return new Banner(banner.tone(), headline.get(), Banner.FIRST_CARD, items, banner.notes());
    }

    private Banner ofVerdicts() {
        List<Judgement> runs = input.verdicts();
        Judgement worst = runs.getFirst();
        // The set-ups of a history are not rivals, and its latest runs have their verdicts.
        boolean rivals = input.timelines().stream().allMatch(nights -> nights.size() == 1);
        List<Gap> gaps = withSlowRuns(comparison.gaps().stream()
                .filter(gap -> gap.basis() == Gap.Basis.SLOWER_THAN_PEERS || (rivals && isFault(gap)))
                .toList());

        List<Item> items = new ArrayList<>();
        gaps.forEach(gap -> items.add(item(gap)));
        for (Judgement run : runs) {
            (run.failures().isEmpty() ? List.of(run.summary()) : run.failures())
                    .forEach(reason -> items.add(new Item(
                            run.verdict().isBad() ? Kind.FAILURE : Kind.FINDING,
                            runs.size() > 1 || !gaps.isEmpty() ? label(run, reason) + reason : reason,
                            target(run))));
        }
        String verdict = Banner.capitalised(worst.verdict().words());
        List<String> notes = slowRuns.note().stream().toList();
        if (worst.verdict().isBad()) {
            long alike = runs.stream()
                    .filter(run -> run.verdict() == worst.verdict())
                    .count();
            String who = runs.size() == 1 ? "" : ": " + name(worst) + andMore(alike - 1);
            return new Banner("bad", verdict + who, target(worst), items, notes);
        }
        if (!gaps.isEmpty()) {
            String headline = verdict + ", but " + GapText.headline(gaps.getFirst());
            return new Banner("unsure", headline, target(gaps.getFirst()), withDetailFirst(items, gaps), notes);
        }
        return new Banner(worst.verdict().isUndecided() ? "unsure" : "good", verdict, target(worst), items, notes);
    }

    private Banner ofComparison() {
        List<Gap> gaps = withSlowRuns(comparison.gaps());
        List<Item> items = gaps.stream().map(this::item).toList();
        List<String> notes = Stream.concat(Stream.of(String.join(" ", conclusion.method())), slowRuns.note().stream())
                .toList();
        List<Party> failed = comparison.failures().stream()
                .map(Comparison.Failure::launch)
                .distinct()
                .toList();
        if (!failed.isEmpty()) {
            String headline = "Failed: " + name(failed.getFirst().files().getFirst()) + andMore(failed.size() - 1);
            return new Banner("bad", headline, Banner.FIRST_CARD, items, notes).with(failures());
        }
        if (gaps.isEmpty()) {
            String tone = conclusion.answer() == Conclusion.Answer.NO_DIFFERENCE ? "good" : "unsure";
            return new Banner(tone, conclusion.headline(), Banner.FIRST_CARD, items, notes);
        }
        return new Banner(
                gaps.stream().anyMatch(this::isFault) ? "bad" : "plain",
                isFault(gaps.getFirst())
                        ? GapText.headline(gaps.getFirst())
                        : GapText.headlineWithoutHosts(gaps.getFirst()),
                target(gaps.getFirst()),
                withDetailFirst(items, gaps),
                notes);
    }

    private Banner ofOneSide() {
        List<Item> items = new ArrayList<>(failures());
        boolean failed = !items.isEmpty();
        List<Item> doubts = input.launches()
                .flatMap(launch -> launch.runs().stream())
                .filter(run -> run.verdict() == Verdict.UNKNOWN)
                .flatMap(run -> run.allFindings().stream().map(Finding::text))
                .map(reason -> new Item(Kind.FINDING, reason, ""))
                .toList();
        items.addAll(doubts);
        String setup = input.launches().findFirst().orElseThrow().setup().toString();
        Optional<String> pass = PassText.passes(comparison).map(PassText::times);
        if (pass.isPresent()) {
            items.add(new Item(Kind.FINDING, setup, ""));
        }
        for (CurveSet set : input.mainSets()) {
            if (set.isReplayed()) {
                continue;
            }
            String figures = set.curves().size() > 1
                    ? GapText.lead(set, comparison.gaps())
                    : "latency " + set.reference().latency() + "; bus bandwidth "
                            + set.reference().peakBandwidth();
            items.add(new Item(Kind.FINDING, set.title() + ": " + figures, CurveSection.id(input, set)));
        }
        return new Banner(
                failed ? "bad" : doubts.isEmpty() ? "plain" : "unsure",
                failed ? "Failed" : doubts.isEmpty() ? pass.orElse(setup) : "Cannot tell",
                Banner.FIRST_CARD,
                items,
                SharedBufferNotes.likeForLike(comparison.sets()).stream().toList());
    }

    /** The worst gap of each, with those of a history's slow runs that the comparison does not name. */
    private List<Gap> withSlowRuns(List<Gap> gaps) {
        Set<List<Path>> named = gaps.stream().map(gap -> gap.slower().files()).collect(Collectors.toSet());
        List<Gap> all = new ArrayList<>(GapText.worstOfEach(gaps));
        if (all.addAll(slowRuns.current().stream()
                .filter(gap -> !named.contains(gap.slower().files()))
                .toList())) {
            all.sort(Gap.WORST_FIRST);
        }
        return all;
    }

    /** Other GPUs, another rank count or another algorithm are expected to differ. */
    private boolean isFault(Gap gap) {
        return gap.basis() != Gap.Basis.BETWEEN_GROUPS
                || (comparison.sides().size() > 1
                        && Stream.of(gap.faster(), gap.slower())
                                        .flatMap(party -> party.files().stream())
                                        .flatMap(file -> launchesByFile.getOrDefault(file, List.of()).stream())
                                        .filter(launch -> !launch.curves().isEmpty())
                                        .map(launch -> List.of(launch.setup(), launch.algorithms()))
                                        .distinct()
                                        .count()
                                == 1);
    }

    /** The headline has said the rest of the first gap. */
    private List<Item> withDetailFirst(List<Item> items, List<Gap> gaps) {
        return Stream.concat(
                        Stream.of(new Item(
                                Kind.FINDING, GapText.detail(gaps.getFirst()) + alsoIn.apply(gaps.getFirst()), "")),
                        items.stream().skip(1))
                .toList();
    }

    private List<Item> failures() {
        return comparison.failures().stream()
                .map(failure -> new Item(
                        Kind.FAILURE,
                        prefix(List.of(name(failure.launch().files().getFirst()))) + failure.reason(),
                        ""))
                .toList();
    }

    /** What several runs warn of is said once. */
    private List<Item> warnings() {
        Map<String, Set<String>> filesByWarning = new LinkedHashMap<>();
        input.launches()
                .forEach(launch -> launch.runs().stream()
                        .flatMap(run -> run.warnings().stream())
                        .forEach(warning -> filesByWarning
                                .computeIfAbsent(warning, _ -> new LinkedHashSet<>())
                                .add(String.valueOf(launch.file().getFileName()))));
        return Stream.of(
                        conclusion.unfairness().stream(),
                        filesByWarning.entrySet().stream()
                                .map(warning -> prefix(List.copyOf(warning.getValue())) + warning.getKey()),
                        input.skipped().stream())
                .flatMap(some -> some)
                .map(warning -> new Item(Kind.WARNING, warning, ""))
                .toList();
    }

    /** Nothing, where the page is about one file. */
    private String prefix(List<String> names) {
        return launchesByFile.size() > 1 ? Words.some(names, 2, ", ") + ": " : "";
    }

    private String label(Judgement run, String reason) {
        return reason.contains(String.valueOf(run.night().file().getFileName())) ? "" : name(run) + ": ";
    }

    /** A file may hold runs of several set-ups. */
    private String name(Judgement run) {
        List<RunGroup> inFile = launchesByFile.getOrDefault(run.night().file(), List.of());
        return name(run.night().file())
                + (inFile.stream().map(RunGroup::setup).distinct().count() > 1
                        ? ", " + run.night().setup()
                        : "");
    }

    private String name(Path file) {
        return GapText.withHosts(
                Party.of(String.valueOf(file.getFileName()), launchesByFile.getOrDefault(file, List.of())));
    }

    private static String andMore(long count) {
        return count > 0 ? " and " + count + " more" : "";
    }

    private Item item(Gap gap) {
        return new Item(Kind.FINDING, GapText.sentence(gap) + alsoIn.apply(gap), target(gap));
    }

    private String target(Gap gap) {
        return slowRuns.timelineOf(gap)
                .map(nights -> HistorySection.id(input, nights))
                .or(() -> comparison.sets().stream()
                        .filter(set -> set.has(gap))
                        .findFirst()
                        .map(set -> CurveSection.id(input, set)))
                .orElse(Banner.FIRST_CARD);
    }

    private String target(Judgement run) {
        Optional<String> regressed = run.worstRegression()
                .flatMap(worst -> comparison.sets().stream()
                        .filter(set -> set.curves().stream()
                                .anyMatch(curve -> worst.concerns(curve.series()) && CurveCharts.isAbout(run, curve)))
                        .findFirst())
                .map(set -> CurveSection.id(input, set));
        return regressed
                .or(() -> input.timelines().stream()
                        .filter(nights -> nights.size() > 1
                                && !run.verdict().isBad()
                                && nights.getLast().night().equals(run.night()))
                        .findFirst()
                        .map(nights -> HistorySection.id(input, nights)))
                .orElse(Banner.FIRST_CARD);
    }
}
