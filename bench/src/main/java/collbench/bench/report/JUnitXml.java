package collbench.bench.report;

import static java.util.Objects.requireNonNull;

import collbench.bench.analysis.Judgement;
import collbench.bench.analysis.PointKey;
import collbench.bench.analysis.Series;
import collbench.bench.analysis.SpeedChange;
import collbench.bench.text.CliffWords;
import collbench.core.result.RunResult;
import collbench.core.result.Verdict;
import java.io.IOException;
import java.io.OutputStream;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Verdicts for a CI server: a test for the run as a whole, and one for each series. Their names stay the same. */
public final class JUnitXml {
    record Case(String name, List<String> failure, String detail, boolean skipped) {
        static Case of(String name, @Nullable Verdict verdict, String failure, String detail) {
            return new Case(
                    name, verdict == Verdict.FAIL ? List.of(failure) : List.of(), detail, verdict == Verdict.UNKNOWN);
        }
    }

    record Suite(String name, String time, String verdict, List<Case> cases, long failures, long skipped) {
        Suite(String name, String time, String verdict, List<Case> cases) {
            this(
                    name,
                    time,
                    verdict,
                    cases,
                    cases.stream().filter(test -> !test.failure.isEmpty()).count(),
                    cases.stream().filter(Case::skipped).count());
        }
    }

    private JUnitXml() {}

    public static void write(List<Judgement> judgements, OutputStream out) throws IOException {
        Templates.write(
                "junit.xml",
                Map.of("suites", judgements.stream().map(JUnitXml::suite).toList()),
                out);
    }

    /** For a command that gives its own verdict, with no history. */
    static void write(String command, RunResult run, List<Case> cases, OutputStream out) throws IOException {
        String time = requireNonNull(run.startTime()).replaceFirst("(\\.\\d+)?Z$", "");
        Templates.write(
                "junit.xml",
                Map.of("suites", List.of(new Suite("collbench: " + command, time, "not judged", cases))),
                out);
    }

    private static Suite suite(Judgement judgement) {
        boolean unjudged = judgement.verdict().isUndecided();
        List<Case> cases = new ArrayList<>();
        cases.add(new Case(
                "verdict",
                judgement.verdict().isBad()
                        ? List.of(judgement.verdict().words() + ": " + judgement.summary())
                        : List.of(),
                VerdictText.of(judgement),
                unjudged));
        for (Series series : judgement.night().keys().stream()
                .map(PointKey::series)
                .distinct()
                .toList()) {
            List<SpeedChange> findings = judgement.findings().stream()
                    .filter(finding -> finding.concerns(series))
                    .toList();
            cases.add(new Case(
                    series.toString(),
                    findings.stream()
                            .filter(SpeedChange::isRegression)
                            .limit(1)
                            .map(SpeedChange::headline)
                            .toList(),
                    Stream.concat(
                                    findings.stream().map(SpeedChange::toString),
                                    judgement.night().cliffs().getOrDefault(series, List.of()).stream()
                                            .map(CliffWords::line))
                            .collect(Collectors.joining("\n")),
                    unjudged));
        }
        return new Suite(
                "collbench: " + judgement.night().setup(),
                judgement
                        .night()
                        .time()
                        .truncatedTo(ChronoUnit.SECONDS)
                        .toString()
                        .replace("Z", ""),
                judgement.verdict().words(),
                cases);
    }
}
