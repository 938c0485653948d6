package collbench.bench.report;

import static collbench.bench.report.Gauges.label;
import static java.util.Objects.requireNonNull;

import collbench.bench.text.Words;
import collbench.core.result.Certificate;
import collbench.core.result.Check;
import collbench.core.result.Finding;
import collbench.core.result.RunResult;
import collbench.core.result.Verdict;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** A result of {@code certify} as JUnit and Prometheus. */
final class SheetReports {
    private SheetReports() {}

    /** A test for the verdict, one for each check, and a skipped one for each thing that was not tested. */
    static void junit(RunResult run, OutputStream out) throws IOException {
        Sheet sheet = new Sheet(run);
        List<String> findings = run.allFindings().stream().map(Finding::text).toList();
        List<JUnitXml.Case> cases = new ArrayList<>();
        cases.add(JUnitXml.Case.of(
                "verdict",
                sheet.verdict(),
                findings.isEmpty() ? sheet.headline() : findings.getFirst(),
                sheet.headline() + "\n" + String.join("\n", findings)));
        for (Check check : run.allChecks()) {
            String detail = Words.plain(check.measuredGbS()) + " GB/s"
                    + (check.expectedGbS() == null
                            ? ""
                            : ", expected " + Words.plain(check.expectedGbS()) + " from " + check.expectedFrom())
                    + "; " + Sheet.result(check);
            cases.add(JUnitXml.Case.of(check.title(), check.verdict(), detail, detail));
        }
        run.skipped()
                .forEach(skip ->
                        cases.add(JUnitXml.Case.of("not tested: " + skip.what(), Verdict.UNKNOWN, "", skip.reason())));
        JUnitXml.write("certify", run, cases, out);
    }

    /** After the metrics that every run has. Each names the rack, so that several racks' files can lie side by side. */
    static void prometheus(RunResult run, OutputStream out) throws IOException {
        Certificate certificate = requireNonNull(run.certificate());
        String firstHost = certificate.inventory().stream()
                .map(Certificate.Host::name)
                .min(Comparator.naturalOrder())
                .orElseThrow();
        Gauges gauges = new Gauges(label("rack", run.labels().getOrDefault("rack", firstHost)));
        RunReports.addVerdicts(List.of(run), gauges);
        Function<Check, String> labels = check -> label("scope", check.scope().label()) + label("check", check.title());
        gauge(
                gauges,
                "measured_bytes_per_second",
                "What a check measured.",
                run.allChecks(),
                labels,
                check -> check.measuredGbS() * 1e9);
        gauge(
                gauges,
                "expected_bytes_per_second",
                "What it was held against.",
                run.allChecks().stream()
                        .filter(check -> check.expectedGbS() != null)
                        .toList(),
                labels,
                check -> requireNonNull(check.expectedGbS()) * 1e9);
        gauge(
                gauges,
                "passed",
                "1 if it passed and 0 if it failed; absent if that cannot be told.",
                requireNonNull(run.checks()),
                labels,
                check -> check.verdict() == Verdict.PASS ? 1 : 0);
        gauge(
                gauges,
                "host_slow",
                "1 for a host with a fault of its own.",
                certificate.inventory(),
                host -> label("host", host.name()),
                host -> certificate.slowHosts().contains(host.name()) ? 1 : 0);
        gauges.write(out);
    }

    private static <T> void gauge(
            Gauges gauges,
            String ending,
            String help,
            List<T> items,
            Function<T, String> labels,
            ToDoubleFunction<T> value) {
        gauges.declare("collbench_certify_" + ending, help);
        items.forEach(item -> gauges.sample(labels.apply(item), value.applyAsDouble(item)));
    }
}
