package collbench.bench.cli;

import collbench.bench.engine.Experiment;
import collbench.bench.engine.Request;
import collbench.bench.engine.RunEvent;
import collbench.bench.engine.RunListener;
import collbench.bench.engine.Session;
import collbench.core.result.Point;
import collbench.launcher.Launcher;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/**
 * A benchmark of the time of a soak and of a replay over the sweep's, for all_reduce. They take turns within one job,
 * since launches differ by far more than the 3% that matter.
 */
@Command(name = "against-sweep")
public final class AgainstSweep extends MeasuringCommand implements Experiment {
    @Parameters(index = "0")
    private int turns;

    @Parameters(index = "1", split = ",")
    private List<String> sizes = List.of();

    private Request request;

    public static void main(String[] arguments) throws Exception {
        Launcher.restart(arguments);
        Main.runAndExit(new AgainstSweep(), arguments);
    }

    @Override
    protected Supplier<Experiment> experiments(Request checked) {
        request = checked;
        return () -> this;
    }

    @Override
    public void run(Session session, RunListener listener) {
        Random random = new Random(1);
        for (String size : sizes) {
            String both = "all_reduce -b " + size + " -e " + size;
            Path workload = oneRow(size);
            Map<String, DoubleSupplier> timers = Map.of(
                    "sweep", () -> timeUs(new SweepCommand(), both + " -O 1", session),
                    "soak", () -> timeUs(new SoakCommand(), both + " --duration 300ms --max-stall 10s", session),
                    "replay", () -> timeUs(new ReplayCommand(), workload.toString(), session));
            Map<String, DescriptiveStatistics> logRatios =
                    new TreeMap<>(Map.of("soak", new DescriptiveStatistics(), "replay", new DescriptiveStatistics()));
            List<String> order = new ArrayList<>(new TreeSet<>(timers.keySet()));
            for (int turn = 0; turn < turns; turn++) {
                Collections.shuffle(order, random);
                Map<String, Double> timesUs = new HashMap<>();
                order.forEach(name -> timesUs.put(name, timers.get(name).getAsDouble()));
                logRatios.forEach((name, logs) -> logs.addValue(Math.log(timesUs.get(name) / timesUs.get("sweep"))));
            }
            logRatios.forEach((name, logs) -> listener.event(new RunEvent.Line(line(size, name, logs))));
        }
    }

    private static String line(String size, String name, DescriptiveStatistics logs) {
        double margin = 2 * logs.getStandardDeviation() / Math.sqrt((double) logs.getN());
        return String.format(
                Locale.ROOT,
                "%6s  %6s / sweep %.3f (%.3f to %.3f)",
                size,
                name,
                Math.exp(logs.getMean()),
                Math.exp(logs.getMean() - margin),
                Math.exp(logs.getMean() + margin));
    }

    private static Path oneRow(String size) {
        try {
            Path file = Files.createTempFile("workload", ".csv");
            file.toFile().deleteOnExit();
            return Files.writeString(file, "collective,type,bytes,calls\nall_reduce,float," + size + ",1\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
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
