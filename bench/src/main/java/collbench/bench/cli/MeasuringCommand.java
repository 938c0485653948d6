package collbench.bench.cli;

import collbench.bench.engine.Experiment;
import collbench.bench.engine.Request;
import collbench.bench.engine.RunListener;
import collbench.bench.engine.lifecycle.Engine;
import collbench.bench.report.OutputFiles;
import collbench.bench.results.NcclTable;
import collbench.core.ExitStatus;
import collbench.core.result.RunResult;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/**
 * A command that runs an {@link Experiment}. It has the options of every job, and its run is printed and saved in every
 * format. A new one needs {@link #experiments}, and a line in {@link Commands}.
 */
public abstract class MeasuringCommand extends Invocation implements Callable<ExitStatus> {
    @Mixin
    private JobOptions job = new JobOptions();

    @Option(
            names = "--output",
            paramLabel = "FILE",
            description =
                    "Save the result as .json, .csv, .md, .html, .xml (JUnit), .prom or .hlog. With - the JSON goes to standard output, and the table to standard error. Repeatable.")
    private List<String> outputs = new ArrayList<>();

    /** Checks the command's own options, and gives what makes an experiment for each worker thread. */
    protected abstract Supplier<? extends Experiment> experiments(Request request);

    @Override
    public ExitStatus call() {
        Request request = request(job);
        Supplier<? extends Experiment> experiments = experiments(request);
        List<RunListener> listeners = new ArrayList<>();
        // Files come first, since a reader of standard output that has stopped may be why the run ends.
        listeners.add(new ResultSaver(files(outputs.stream()
                        .filter(name -> !name.equals("-"))
                        .map(Path::of)
                        .toList())
                .dividing(this::runsOf)));
        listeners.addAll(listeners());
        listeners.add(new Messages(err(), Forwarding::allowTimeToRead));
        listeners.add(console());
        if (outputs.contains("-")) {
            listeners.add(new JsonOnStandardOutput(this::runsOf));
        }
        Engine engine = new Engine(request, listeners, Runtime.getRuntime()::halt);
        Runtime.getRuntime().addShutdownHook(new Thread(engine::interrupt));
        return engine.run(experiments);
    }

    Request request(JobOptions options) {
        return options.request(arguments());
    }

    OutputFiles files(List<Path> paths) {
        return OutputFiles.of(paths, Optional.empty());
    }

    /** The runs that a job's result is saved as. */
    List<RunResult> runsOf(RunResult job) {
        return List.of(job);
    }

    /** Those beyond the files and the console. */
    List<RunListener> listeners() {
        return List.of();
    }

    Console console() {
        return new Console(NcclTable.Columns.PLAIN);
    }

    /** The whole command line, as a result records it. */
    final List<String> argumentsAfter(String command) {
        return Stream.concat(Stream.of(command), arguments().stream()).toList();
    }

    final boolean hasOutputs() {
        return !outputs.isEmpty();
    }

    final JobOptions job() {
        return job;
    }
}
