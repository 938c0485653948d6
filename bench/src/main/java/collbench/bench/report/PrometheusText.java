package collbench.bench.report;

import static collbench.bench.report.Gauges.label;

import collbench.bench.analysis.CheckStatus;
import collbench.bench.analysis.Judgement;
import collbench.bench.analysis.PointKey;
import collbench.bench.analysis.Series;
import collbench.bench.analysis.VisibleSlowdown;
import collbench.core.result.Cliff;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.ToDoubleFunction;

/** Verdicts for the node exporter's textfile collector. No label changes from night to night. */
public final class PrometheusText {
    private final List<Judgement> judgements;
    private final Gauges gauges;

    private PrometheusText(List<Judgement> judgements, Gauges gauges) {
        this.judgements = judgements;
        this.gauges = gauges;
    }

    public static void write(List<Judgement> judgements, OutputStream out) throws IOException {
        Gauges gauges = new Gauges("");
        add(judgements, gauges);
        gauges.write(out);
    }

    static void add(List<Judgement> judgements, Gauges gauges) {
        new PrometheusText(judgements, gauges).addAll();
    }

    private void addAll() {
        perRun(
                "collbench_check_failed",
                "1 if the last run regressed or failed.",
                run -> run.verdict().isBad() ? 1 : 0);
        gauges.declare("collbench_check_verdict", "1 for the verdict on the last run, 0 for the others.");
        for (Judgement run : judgements) {
            for (CheckStatus verdict : CheckStatus.values()) {
                sample(run, label("verdict", verdict.label()), run.verdict() == verdict ? 1 : 0);
            }
        }
        perRun("collbench_last_run_timestamp_seconds", "When the last run started.", run ->
                (double) run.night().time().getEpochSecond());
        perRun("collbench_history_runs", "Earlier runs that it was judged by.", Judgement::earlierNights);
        perRun(
                "collbench_retests",
                "Launches that measured its suspect sizes again.",
                run -> run.night().retestCount());
        gauges.declare("collbench_visible_slowdown_ratio", "The smallest ratio of times that would have shown.");
        for (Judgement run : judgements) {
            VisibleSlowdown visible = run.visible();
            if (visible != null) {
                sample(run, label("sizes", "all"), visible.allSizes());
                sample(run, label("sizes", "one"), visible.oneSize());
            }
        }
        perPoint(
                "collbench_time_seconds",
                "Time of one operation.",
                (run, point) -> run.night().timeUs(point) / 1e6);
        perPoint(
                "collbench_bus_bandwidth_bytes_per_second",
                "Bus bandwidth, as nccl-tests defines it.",
                (run, point) -> run.night().busbwGbS(point) * 1e9);
        perPoint("collbench_time_ratio", "Time over the usual time.", (run, point) -> run.timeRatios()[point]);
        if (judgements.stream().anyMatch(run -> !run.night().cliffs().isEmpty())) {
            perSteepestCliff("collbench_cliff_bytes", "The size just above a curve's steepest cliff.", cliff ->
                    (double) cliff.toBytes());
            perSteepestCliff(
                    "collbench_cliff_ratio", "The time above that cliff over the time below it.", Cliff::ratio);
        }
    }

    private void perRun(String name, String help, ToDoubleFunction<Judgement> value) {
        gauges.declare(name, help);
        judgements.forEach(run -> sample(run, "", value.applyAsDouble(run)));
    }

    private void perPoint(String name, String help, BiFunction<Judgement, Integer, Double> value) {
        gauges.declare(name, help);
        for (Judgement run : judgements) {
            for (int point = 0; point < run.night().keys().size(); point++) {
                PointKey key = run.night().keys().get(point);
                sample(run, labels(key.series()) + label("bytes", key.bytes()), value.apply(run, point));
            }
        }
    }

    /** One for each curve, since a cliff's size may differ from night to night, and so cannot be a label. */
    private void perSteepestCliff(String name, String help, ToDoubleFunction<Cliff> value) {
        gauges.declare(name, help);
        Comparator<Cliff> bySteepness = Comparator.comparingDouble(cliff -> Math.abs(Math.log(cliff.ratio())));
        for (Judgement run : judgements) {
            run.night()
                    .cliffs()
                    .forEach((series, cliffs) ->
                            sample(run, labels(series), value.applyAsDouble(Collections.max(cliffs, bySteepness))));
        }
    }

    private static String labels(Series series) {
        return label("collective", series.collective())
                + label("algorithm", series.algorithm())
                + label("type", series.type())
                + label("op", series.op())
                + label("root", series.root())
                + label("in_place", series.inPlace())
                + (series.groups() == null
                        ? ""
                        : label("group_size", series.groups().size())
                                + label("group_stride", series.groups().stride()));
    }

    private void sample(Judgement run, String labels, double value) {
        gauges.sample(label("setup", run.night().setup()) + labels, value);
    }
}
