package collbench.bench.cli;

import collbench.bench.engine.Experiment;
import collbench.bench.engine.Request;
import collbench.bench.engine.RunEvent;
import collbench.bench.engine.RunListener;
import collbench.bench.engine.Session;
import collbench.core.result.Point;
import collbench.launcher.Launcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/**
 * A benchmark of a soak's median time over the sweep's, for all_reduce. Both take turns within one job, since launches
 * differ by far more than the 3% that matter.
 */
@Command(name = "soak-against-sweep")
public final class SoakAgainstSweep extends MeasuringCommand implements Experiment {
    @Parameters(index = "0")
    private int turns;

    @Parameters(index = "1", split = ",")
    private List<String> sizes = List.of();

    private Request request;

    public static void main(String[] arguments) throws Exception {
        Launcher.restart(arguments);
        Main.runAndExit(new SoakAgainstSweep(), arguments);
    }

    @Override
    protected Supplier<Experiment> experiments(Request checked) {
        request = checked;
        return () -> this;
    }

    @Override
    public void run(Session session, RunListener listener) {
        for (String size : sizes) {
            String both = "all_reduce -b " + size + " -e " + size;
            DescriptiveStatistics logRatios = new DescriptiveStatistics();
            for (int turn = 0; turn < turns; turn++) {
                double sweepUs = timeUs(new SweepCommand(), both + " -O 1", session);
                double soakUs = timeUs(new SoakCommand(), both + " --duration 400ms --max-stall 10s", session);
                logRatios.addValue(Math.log(soakUs / sweepUs));
            }
            double margin = 2 * logRatios.getStandardDeviation() / Math.sqrt(turns);
            listener.event(new RunEvent.Line(String.format(
                    Locale.ROOT,
                    "%6s  soak / sweep %.3f (%.3f to %.3f)",
                    size,
                    Math.exp(logRatios.getMean()),
                    Math.exp(logRatios.getMean() - margin),
                    Math.exp(logRatios.getMean() + margin))));
        }
    }

    /** Out of place. Only the rank that leads has a soak's points. */
    private double timeUs(MeasuringCommand command, String words, Session session) {
        List<Point> heard = new ArrayList<>();
        RunListener listener = new RunListener() {
            @Override
            public void points(List<Point> points) {
                heard.addAll(points);
            }
        };
        Experiment experiment = CommandLine.populateCommand(command, words.split(" "))
                .experiments(request)
                .get();
        experiment.prepare(session, listener);
        experiment.run(session, listener);
        return session.leads() ? heard.getFirst().timeUs() : Double.NaN;
    }
}
