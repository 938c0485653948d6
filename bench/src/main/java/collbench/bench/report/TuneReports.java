package collbench.bench.report;

import static collbench.bench.report.Gauges.label;
import static java.util.Objects.requireNonNull;

import collbench.bench.text.TuneWords;
import collbench.core.result.Finding;
import collbench.core.result.RunResult;
import collbench.core.result.Tuning;
import collbench.core.result.Verdict;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/** A result of {@code tune} as JUnit and Prometheus. */
final class TuneReports {
    private TuneReports() {}

    /** A test for the verdict, and one for each collective. Only a verified file can fail those. */
    static void junit(RunResult run, OutputStream out) throws IOException {
        Tuning tuning = requireNonNull(run.tuning());
        List<String> findings = run.allFindings().stream().map(Finding::text).toList();
        List<JUnitXml.Case> cases = new ArrayList<>();
        cases.add(JUnitXml.Case.of(
                "verdict",
                run.verdict(),
                findings.isEmpty() ? "" : findings.getFirst(),
                new TuneTables(run).headline() + "\n" + String.join("\n", findings)));
        TuneWords.byCollective(tuning).forEach((collective, sizes) -> {
            boolean harmed =
                    tuning.verify() && sizes.stream().anyMatch(size -> size.outcome() == Tuning.Outcome.SLOWER);
            cases.add(new JUnitXml.Case(
                    collective,
                    harmed ? List.of("a rule is slower than the default") : List.of(),
                    TuneWords.times(TuneWords.speedup(tuning, sizes)) + " times as fast over " + TuneWords.span(sizes),
                    false));
        });
        JUnitXml.write("tune", run, cases, out);
    }

    /** Under names of their own, so that the file can lie beside a nightly check's. */
    static void prometheus(RunResult run, OutputStream out) throws IOException {
        Tuning tuning = requireNonNull(run.tuning());
        Gauges gauges = new Gauges(label("rules", tuning.rulesFile())
                + label("ranks", requireNonNull(run.ranks()))
                + label("hosts", tuning.hosts()));
        gauges.declare("collbench_tune_verdict", "1 for the verdict on the run, 0 for the others.");
        for (Verdict verdict : Verdict.values()) {
            gauges.sample(label("verdict", verdict.label()), run.verdict() == verdict ? 1 : 0);
        }
        gauges.declare(
                "collbench_tune_speedup_ratio",
                "The default's time over that with the rules, as a mean over the sizes.");
        TuneWords.byCollective(tuning)
                .forEach((collective, sizes) ->
                        gauges.sample(label("collective", collective), TuneWords.speedup(tuning, sizes)));
        gauges.write(out);
    }
}
