package collbench.bench.report;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;

/** One page that needs no other file and no network. */
public final class HtmlReport {
    private static final List<Section> SECTIONS = List.of(
            new LocateSection(),
            new VerdictSection(),
            new CurveSection(),
            new HistorySection(),
            new RankSection(),
            new SetupSection());

    /** The version is that in the module's pom. */
    private static final String UPLOT = "/META-INF/resources/webjars/uplot/1.6.30/";

    private HtmlReport() {}

    public static void write(ReportInput input, OutputStream out) throws IOException {
        Templates.write(
                "report.html",
                Map.of(
                        "banner", Banner.of(input),
                        "cards",
                                SECTIONS.stream()
                                        .flatMap(section -> section.cards(input).stream())
                                        .toList(),
                        "style", Templates.resource(UPLOT + "dist/uPlot.min.css") + Templates.resource("report.css"),
                        "licence", Templates.resource(UPLOT + "LICENSE"),
                        "library", Templates.resource(UPLOT + "dist/uPlot.iife.min.js"),
                        "script", Templates.resource("report.js")),
                out);
    }
}
