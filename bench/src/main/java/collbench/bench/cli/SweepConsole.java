package collbench.bench.cli;

import static java.util.Objects.requireNonNull;

import collbench.bench.engine.RunEvent;
import collbench.bench.experiment.sweep.Sweep;
import collbench.bench.report.AlgorithmTable;
import collbench.bench.results.NcclTable;
import collbench.bench.text.CliffWords;
import collbench.bench.text.Words;
import collbench.core.Sizes;
import collbench.core.result.Point;
import collbench.core.result.RunResult;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Prints a sweep as nccl-tests' tables. */
final class SweepConsole extends Console {
    private static final int MOST_ENDLESS_POINTS = 20_000;

    private final OptionalDouble minAverageBusbwGbS;
    private final Supplier<List<Path>> ncclJsonPaths;
    private final Function<RunResult, List<RunResult>> runsOf;
    private final boolean endless;
    private final List<Point> ofTable = new ArrayList<>();
    private Optional<Supplier<RunResult>> soFar = Optional.empty();

    SweepConsole(
            NcclTable.Columns columns,
            OptionalDouble minAverageBusbwGbS,
            boolean endless,
            Supplier<List<Path>> ncclJsonPaths,
            Function<RunResult, List<RunResult>> runsOf) {
        super(columns);
        this.runsOf = runsOf;
        this.minAverageBusbwGbS = minAverageBusbwGbS;
        this.endless = endless;
        this.ncclJsonPaths = ncclJsonPaths;
    }

    @Override
    public void started(Supplier<RunResult> result) {
        soFar = Optional.of(result);
    }

    @Override
    public void event(RunEvent event) {
        switch (event) {
            case RunEvent.TableStarted(String collective, String algorithm) -> {
                ofTable.clear();
                table.header(runsOf.apply(soFar.orElseThrow().get()).getLast(), collective, algorithm);
            }
            case RunEvent.TableEnded _ -> endTable();
            case Sweep.MemoryUsed(long toConnect, long buffers, long collectives) ->
                table.comment("memory used: " + Sizes.format(Math.max(0, toConnect)) + " to connect, "
                        + Sizes.format(Math.max(0, buffers)) + " for buffers, " + Sizes.format(Math.max(0, collectives))
                        + " by the collectives");
            default -> {}
        }
        super.event(event);
    }

    @Override
    public void points(List<Point> points) {
        // A table that never ends needs no footer.
        if (!endless || ofTable.size() < MOST_ENDLESS_POINTS) {
            ofTable.addAll(points);
        }
        table.row(points.toArray(Point[]::new));
        super.points(points);
    }

    @Override
    public void ending(RunResult result) {
        if (result.error() == null) {
            List<RunResult> runs = runsOf.apply(result);
            for (RunResult run : runs) {
                if (runs.size() > 1
                        && run.points().stream()
                                        .map(Point::algorithm)
                                        .distinct()
                                        .count()
                                > 1) {
                    table.comment("With " + Words.count(run.devices().size(), "rank") + ":");
                }
                AlgorithmTable.print(table, run.points());
                CliffWords.of(run)
                        .forEach(line -> table.comment((runs.size() > 1
                                        ? "With " + Words.count(run.devices().size(), "rank") + ": "
                                        : "")
                                + line));
            }
            table.comment("Transport in use: " + result.transport());
            table.comment("Network: " + requireNonNull(result.network()).label());
            table.comment(result.libraries().entrySet().stream()
                    .map(library -> library.getKey() + " " + library.getValue())
                    .collect(Collectors.joining(", ")));
            result.settings().forEach((name, value) -> table.comment("Setting: " + name + "=" + value));
            result.labels().forEach((key, value) -> table.comment("Label: " + key + "=" + value));
        }
        // -J never replaces a file, so the names may not be the one asked for.
        ncclJsonPaths.get().forEach(path -> table.comment("Wrote JSON output to " + path));
        super.ending(result);
    }

    private void endTable() {
        table.footer(ofTable, minAverageBusbwGbS);
        table.tails(ofTable);
        ofTable.stream()
                .filter(point -> point.note() != null)
                .collect(
                        Collectors.groupingBy(point -> requireNonNull(point.note()), TreeMap::new, Collectors.toList()))
                .forEach((note, points) -> table.comment(
                        Words.span(points.stream().map(Point::bytes).sorted().toList()) + ": " + note
                                + placement(points)));
    }

    private static String placement(List<Point> points) {
        if (points.stream().allMatch(Point::inPlace)) {
            return ", in place";
        }
        return points.stream().noneMatch(Point::inPlace) ? ", out of place" : "";
    }
}
