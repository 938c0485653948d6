package collbench.bench.sweep;

import static java.util.Objects.requireNonNull;

import collbench.bench.cluster.Journal;
import collbench.bench.cluster.Worker;
import collbench.bench.output.AlgorithmTable;
import collbench.bench.output.NcclTable;
import collbench.core.ExitStatus;
import collbench.core.Sizes;
import collbench.core.result.Batches;
import collbench.core.result.Point;
import collbench.core.result.RunResult;
import collbench.core.result.Skip;
import collbench.core.result.WrongElement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What the leading worker says and records while a sweep runs, and the verdict at its end. */
final class SweepReport {

    /** An endless run keeps only so many of its latest points. */
    private static final int MOST_ENDLESS_POINTS = 10_000;

    private final Plan plan;
    private final Worker worker;
    private final Journal journal;
    private final NcclTable table;
    private final List<Point> ofTable = new ArrayList<>();
    private boolean wrongData;
    private boolean tooSlow;

    SweepReport(Plan plan, Worker worker) {
        this.plan = plan;
        this.worker = worker;
        this.journal = worker.journal();
        this.table = new NcclTable(System.out, plan.columns());
    }

    void begin(Capacity capacity, List<Skip> skipped) {
        journal.update(result -> {
            capacity.dropped().ifPresent(result.skipped::add);
            result.skipped.addAll(skipped);
        });
        Map<String, List<String>> byReason = new LinkedHashMap<>();
        journal.snapshot()
                .skipped()
                .forEach(skip -> byReason.computeIfAbsent(skip.reason(), _ -> new ArrayList<>())
                        .add(skip.what()));
        byReason.forEach(
                (reason, what) -> System.err.println("collbench: skipping " + String.join(", ", what) + ": " + reason));
        if (worker.communicator().size() == 1) {
            journal.warn("one rank measures no link: these times are those of a local copy, or of nothing");
        }
        journal.checkpoint();
    }

    void beginTable(Agenda.Table next) {
        ofTable.clear();
        table.header(
                journal.snapshot(), next.collective().label(), next.algorithm().label());
    }

    void row(List<Point> points) {
        ofTable.addAll(points);
        journal.update(result -> {
            result.points.addAll(points);
            if (plan.cycles() == 0 && result.points.size() > MOST_ENDLESS_POINTS) {
                result.points.subList(0, points.size()).clear();
                ofTable.clear();
            }
        });
        journal.checkpoint();
        table.row(points.toArray(Point[]::new));
        points.forEach(this::reportWrongData);
    }

    void endTable() {
        table.footer(ofTable, plan.minAverageBusbwGbS());
        table.tails(ofTable);
        ofTable.stream()
                .filter(point -> point.note() != null)
                .collect(
                        Collectors.groupingBy(point -> requireNonNull(point.note()), TreeMap::new, Collectors.toList()))
                .forEach((note, points) -> table.comment(span(points) + ": " + note + placement(points)));
        double averageGbS = NcclTable.averageBusbwGbS(ofTable);
        if (!NcclTable.reachesMinimum(averageGbS, plan.minAverageBusbwGbS().orElse(0))) {
            tooSlow = true;
            System.err.printf(
                    Locale.ROOT,
                    "collbench: %s averaged %.4g GB/s, below 90%% of NCCL_TESTS_MIN_BW%n",
                    ofTable.getFirst().collective(),
                    averageGbS);
        }
        List<Point> stalling = ofTable.stream().filter(SweepReport::stalls).toList();
        if (!stalling.isEmpty()) {
            journal.warn(ofTable.getFirst().collective() + " stalls now and then: at "
                    + stalling.stream()
                            .map(point -> Sizes.format(point.bytes()))
                            .distinct()
                            .collect(Collectors.joining(", "))
                    + " the mean batch took over " + Batches.STALL_RATIO + " times the median");
        }
    }

    void memory(long setUpBytes, long bufferBytes, long collectiveBytes) {
        table.comment("memory used: " + Sizes.format(Math.max(0, setUpBytes)) + " to connect, "
                + Sizes.format(Math.max(0, bufferBytes)) + " for buffers, " + Sizes.format(Math.max(0, collectiveBytes))
                + " by the collectives");
    }

    ExitStatus end() {
        RunResult result = journal.snapshot();
        AlgorithmTable.print(table, result.points());
        table.comment("Transport in use: " + result.transport());
        table.comment("Network: " + requireNonNull(result.network()).label());
        table.comment(result.libraries().entrySet().stream()
                .map(library -> library.getKey() + " " + library.getValue())
                .collect(Collectors.joining(", ")));
        List<String> misses = plan.floors().stream()
                .flatMap(floor -> floor.miss(result.points()).stream())
                .toList();
        misses.forEach(miss -> System.err.println("collbench: " + miss));
        if (wrongData || tooSlow) {
            table.failure(wrongData ? "wrong data" : "too slow for NCCL_TESTS_MIN_BW");
            return ExitStatus.WRONG_DATA;
        }
        return misses.isEmpty() ? ExitStatus.OK : ExitStatus.FINDING;
    }

    private void reportWrongData(Point point) {
        WrongElement first = point.firstWrong();
        if (first != null) {
            wrongData = true;
            String host = journal.snapshot().devices().get(first.rank()).host();
            System.err.println("collbench: wrong data in " + point.collective() + " of " + point.bytes() + " bytes ("
                    + point.type() + ", " + point.algorithm()
                    + (point.inPlace() ? ", in place" : "") + "): " + point.wrong() + " wrong, the first on rank "
                    + first.rank() + " (" + host + ") at index "
                    + first.index() + ": expected " + first.expected() + ", got " + first.actual());
        }
    }

    private static boolean stalls(Point point) {
        return point.bytes() > 0
                && point.batches() != null
                && point.timeUs() != null
                && point.batches().meanUs() > Batches.STALL_RATIO * point.timeUs();
    }

    private static String placement(List<Point> points) {
        if (points.stream().allMatch(Point::inPlace)) {
            return ", in place";
        }
        return points.stream().noneMatch(Point::inPlace) ? ", out of place" : "";
    }

    private static String span(List<Point> points) {
        return Agenda.span(points.stream().map(Point::bytes).distinct().sorted().toList());
    }
}
