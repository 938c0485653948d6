package collbench.bench.report;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** One page that needs no other file and no network. */
public final class HtmlReport {
    private static final List<Section> SECTIONS = List.of(
            new LocateSection(),
            new SoakSection(),
            new TuneSection(),
            new VerdictSection(),
            new ReplaySection(),
            new CliffSection(),
            new ScalingSection(),
            new CurveSection(),
            new HistorySection(),
            new TailSection(),
            new RankSection(),
            new SetupSection());

    /** Each comes after those that it imports. */
    private static final List<String> MODULES =
            List.of("look", "readout", "axes", "lines", "heatmap", "legend", "picture", "report");

    /** The version is that in the module's pom. */
    private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/";

    private HtmlReport() {}

    public static void write(ReportInput input, OutputStream out) throws IOException {
        Banner banner = TuneSection.banner(input).orElseGet(() -> Headlines.of(input));
        // A slow run shows only in the history, which would else lie below the latest run's healthy curves.
        boolean targetFirst = banner.tone().equals("unsure");
        Templates.write(
                "report.html",
                Map.of(
                        "banner", banner,
                        "cards",
                                SECTIONS.stream()
                                        .flatMap(section -> section.cards(input).stream())
                                        .sorted(Comparator.comparing(card ->
                                                !(targetFirst && card.id().equals(banner.target()))))
                                        .toList(),
                        "style", Templates.resource(UPLOT + "dist/uPlot.min.css") + Templates.resource("report.css"),
                        "licence", Templates.resource(UPLOT + "LICENSE"),
                        "library", Templates.resource(UPLOT + "dist/uPlot.iife.min.js"),
                        "script", script()),
                out);
    }

    /** A page in one file can import nothing, so the modules are joined into one. */
    private static String script() throws IOException {
        StringBuilder script = new StringBuilder();
        for (String module : MODULES) {
            script.append(Templates.resource(module + ".js").replaceAll("(?m)^import [^;]*;\\R", ""));
        }
        return script.toString();
    }
}
