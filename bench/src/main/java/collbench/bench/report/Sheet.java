package collbench.bench.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import collbench.bench.text.Words;
import collbench.core.Sizes;
import collbench.core.result.Certificate;
import collbench.core.result.Check;
import collbench.core.result.Finding;
import collbench.core.result.RunResult;
import collbench.core.result.Verdict;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A result of {@code certify} as a sheet to sign. Its parts are the same in HTML and in Markdown. */
public final class Sheet {
    /** It has items, or else a table. {@code style} is a class in the HTML. */
    record Part(String heading, String style, List<String> items, List<String> columns, List<Row> rows) {}

    /** @param mark a verdict's label, or empty */
    record Row(String mark, List<String> cells) {}

    private static final List<String> SUMMARY =
            List.of("Check", "Passed", "Worst (GB/s)", "Expected (GB/s)", "Efficiency", "Result");

    private final RunResult run;
    private final Certificate certificate;

    public Sheet(RunResult run) {
        this.run = run;
        this.certificate = requireNonNull(run.certificate());
    }

    public void writeHtml(OutputStream out) throws IOException {
        Templates.write(
                "sheet.html",
                Map.of(
                        "mark",
                        verdict().label(),
                        "verdict",
                        words(verdict()),
                        "headline",
                        headline(),
                        "parts",
                        parts()),
                out);
    }

    public void writeMarkdown(OutputStream out) throws IOException {
        Markdown text = new Markdown();
        text.title("Rack acceptance sheet: " + words(verdict()));
        text.paragraph(headline());
        for (Part part : parts()) {
            text.heading(part.heading());
            if (part.rows().isEmpty()) {
                text.items(part.items());
            } else {
                text.table(new Block.Table(
                        part.columns(), part.rows().stream().map(Row::cells).toList()));
            }
        }
        out.write(text.toString().getBytes(UTF_8));
    }

    /** For the terminal. Findings of other kinds have been told on standard error. */
    public String brief() {
        List<String> lines = new ArrayList<>();
        List<Row> summary = summary();
        if (!summary.isEmpty()) {
            Stream.concat(Stream.of(SUMMARY), summary.stream().map(Row::cells))
                    .forEach(cells -> lines.add("%-10s %12s %13s %16s %11s  %s".formatted(cells.toArray())));
        }
        sources().forEach(source -> lines.add("Expected of " + source));
        notTested().forEach(skip -> lines.add("Not tested: " + skip));
        for (Finding finding : run.allFindings()) {
            switch (finding.kind()) {
                case SLOW -> lines.add("Slow: " + finding.text());
                case NOT_JUDGED -> lines.add("Not judged: " + finding.text());
                default -> {}
            }
        }
        lines.add("Verdict: " + words(verdict()) + ". " + headline());
        return Templates.printable(String.join("\n", lines)) + "\n";
    }

    Verdict verdict() {
        return Objects.requireNonNullElse(run.verdict(), Verdict.UNKNOWN);
    }

    String headline() {
        List<Check> checks = run.allChecks();
        long faults = run.allFindings().stream()
                .filter(finding -> finding.kind() != Finding.Kind.SLOW && finding.kind() != Finding.Kind.NOT_JUDGED)
                .count();
        return passed(checks) + " of " + Words.count(checks.size(), "check") + " on "
                + Words.count(certificate.inventory().size(), "host") + " reached "
                + Words.plain(100 * certificate.minEfficiency()) + "% of the expected figure"
                + (certificate.unjudged().isEmpty()
                        ? ""
                        : "; " + certificate.unjudged().size() + " cannot be judged")
                + (faults == 0 ? "" : "; " + Words.count(faults, "finding") + " besides speed") + ".";
    }

    /** Those up to the signatures sum the rack up, and those after them are complete. */
    List<Part> parts() {
        return Stream.of(
                        list(
                                "Findings",
                                run.allFindings().stream().map(Finding::text).toList()),
                        table("Summary", "figures", SUMMARY, summary()),
                        list("Expected figures", sources()),
                        list("Not tested", notTested()),
                        list("Warnings", run.warnings()),
                        table("Inventory", "facts", List.of("What", "Value"), inventory()),
                        table(
                                "Signatures",
                                "signatures",
                                List.of("For", "Name", "Date", "Signature"),
                                Stream.of("the supplier", "the customer")
                                        .map(party -> new Row("", List.of(party, "", "", "")))
                                        .toList()),
                        table(
                                "Every check",
                                "figures checks",
                                List.of(
                                        "Check",
                                        "Message",
                                        "Measured (GB/s)",
                                        "Expected (GB/s)",
                                        "Efficiency",
                                        "Result"),
                                run.allChecks().stream().map(Sheet::row).toList()),
                        table("Every host", "hosts", List.of("Hosts", "Parts"), everyHost()),
                        table("Libraries and settings", "facts", List.of("What", "Value"), software()))
                .filter(part -> !part.items.isEmpty() || !part.rows.isEmpty())
                .toList();
    }

    static String words(Verdict verdict) {
        return verdict == Verdict.UNKNOWN ? "cannot tell" : verdict.label();
    }

    /** Such as "fail, retested: includes the slow node3". */
    static String result(Check check) {
        return words(check.verdict())
                + (check.retests() == 0 ? "" : " after " + Words.count(check.retests(), "retest"))
                + (check.note() == null ? "" : ": " + check.note());
    }

    private static Row row(Check check) {
        return row(
                check.title(),
                check.collective() + " " + Sizes.format(check.bytes()),
                check,
                check.verdict(),
                result(check));
    }

    private static Row row(String first, String second, Check check, Verdict verdict, String result) {
        // Rounded down, so that no failure reads as the floor itself.
        String efficiency = check.expectedGbS() == null ? "-" : (int) (100 * check.efficiency()) + "%";
        return new Row(
                verdict.label(),
                List.of(
                        first,
                        second,
                        Words.plain(check.measuredGbS()),
                        Words.plain(check.expectedGbS()),
                        efficiency,
                        result));
    }

    private List<Row> summary() {
        return grouped(run.allChecks(), Check::kind).entrySet().stream()
                .map(kind -> {
                    List<Check> checks = kind.getValue();
                    Check worst = Collections.min(
                            checks,
                            Comparator.<Check, Boolean>comparing(check -> check.verdict() != Verdict.FAIL)
                                    .thenComparing(check -> check.verdict() != Verdict.UNKNOWN)
                                    .thenComparingDouble(Check::efficiency)
                                    .thenComparingDouble(Check::measuredGbS));
                    String passed = passed(checks) + " of " + checks.size();
                    return row(kind.getKey(), passed, worst, worst.verdict(), words(worst.verdict()));
                })
                .toList();
    }

    private List<String> sources() {
        List<Check> expected = run.allChecks().stream()
                .filter(check -> check.expectedGbS() != null)
                .toList();
        return grouped(expected, Check::expectedFrom).values().stream()
                .map(alike -> String.join(", ", grouped(alike, Check::kind).keySet()) + ": "
                        + Words.plain(alike.getFirst().expectedGbS()) + " GB/s, from "
                        + alike.getFirst().expectedFrom())
                .toList();
    }

    private List<String> notTested() {
        return run.skipped().stream()
                .map(skip -> skip.what() + ": " + skip.reason())
                .toList();
    }

    /** Each part once, and where hosts differ each value with its hosts. */
    private List<Row> inventory() {
        List<Certificate.Host> hosts = certificate.inventory();
        Map<String, String> facts = new LinkedHashMap<>();
        facts.put("time", Objects.toString(run.startTime(), "?") + " to " + Objects.toString(run.endTime(), "?"));
        facts.put("command", (run.tool() + " " + String.join(" ", run.arguments())).strip());
        facts.put(
                "measured",
                run.backend() + " over " + run.transport() + ", " + run.memory() + " memory, network "
                        + (run.network() == null ? "unknown" : run.network().label()) + ", "
                        + Words.count(certificate.rounds(), "round"));
        Optional.ofNullable(run.slurmJobId()).ifPresent(id -> facts.put("Slurm job", id));
        run.labels().forEach((key, value) -> facts.put("label " + key, value));
        facts.put("hosts", names(hosts));
        hosts.stream()
                .flatMap(host -> host.parts().keySet().stream())
                .distinct()
                .forEach(part -> {
                    Map<String, List<Certificate.Host>> byValue =
                            grouped(hosts, host -> host.parts().getOrDefault(part, "none"));
                    List<String> values = byValue.entrySet().stream()
                            .map(same ->
                                    same.getKey() + (byValue.size() == 1 ? "" : " (" + names(same.getValue()) + ")"))
                            .toList();
                    facts.put(part, Words.some(values, 8, "; "));
                });
        facts.put(run.tool(), Objects.toString(run.toolVersion(), "?"));
        run.libraries().forEach((name, version) -> {
            if (!name.endsWith("_path")) {
                facts.putIfAbsent(name, version);
            }
        });
        return rows(facts);
    }

    /** A row for each set of hosts that are alike. */
    private List<Row> everyHost() {
        return grouped(
                        certificate.inventory(),
                        host -> host.parts().entrySet().stream()
                                .map(part -> part.getKey() + ": " + part.getValue())
                                .collect(Collectors.joining("; ")))
                .entrySet()
                .stream()
                .map(alike -> new Row(
                        "",
                        List.of(
                                alike.getValue().stream()
                                        .map(Certificate.Host::name)
                                        .collect(Collectors.joining(", ")),
                                alike.getKey())))
                .toList();
    }

    private List<Row> software() {
        Map<String, String> facts = new LinkedHashMap<>(run.libraries());
        facts.keySet().removeIf(name -> !name.endsWith("_path"));
        facts.putAll(run.settings());
        return rows(facts);
    }

    private static String names(List<Certificate.Host> hosts) {
        return Words.some(hosts.stream().map(Certificate.Host::name).toList());
    }

    private static long passed(List<Check> checks) {
        return checks.stream().filter(check -> check.verdict() == Verdict.PASS).count();
    }

    private static List<Row> rows(Map<String, String> facts) {
        return facts.entrySet().stream()
                .map(fact -> new Row("", List.of(fact.getKey(), fact.getValue())))
                .toList();
    }

    private static <T> Map<String, List<T>> grouped(List<T> items, Function<T, String> key) {
        return items.stream().collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
    }

    private static Part list(String heading, List<String> items) {
        return new Part(heading, "list", items, List.of(), List.of());
    }

    private static Part table(String heading, String style, List<String> columns, List<Row> rows) {
        return new Part(heading, style, List.of(), columns, rows);
    }
}
