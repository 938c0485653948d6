package collbench.bench.experiment.sweep;

import collbench.bench.engine.RunEvent;
import collbench.bench.engine.RunListener;
import collbench.bench.engine.Session;
import collbench.bench.engine.measure.PointAssembler;
import collbench.bench.engine.measure.SizeSeries;
import collbench.bench.text.CliffWords;
import collbench.core.collective.Workload;
import collbench.core.result.Cliff;
import collbench.core.result.Point;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code --refine}: records the cliffs of one series. The sizes that it times are no points, so no history sees them. */
record Refinement(SizeProbe probe, SizeSeries series, String algorithm, boolean inPlace) {
    void run(Session session, RunListener listener) {
        CliffSearch search = new CliffSearch(
                (sizes, rounds) -> probe.time(sizes.stream().map(this::at).toList(), rounds), size -> at(size).bytes());
        List<Long> sizes = series.sizes();
        long startNs = System.nanoTime();
        int gaps = sizes.size() - 1;
        for (int i = 1; i <= gaps; i++) {
            List<Cliff> found = new ArrayList<>();
            for (CliffSearch.Step step : search.between(sizes.get(i - 1), sizes.get(i))) {
                Cliff cliff = cliff(step);
                if (step.sure()) {
                    found.add(cliff);
                } else {
                    listener.warning("too noisy to tell whether this is a cliff: " + CliffWords.of(cliff));
                }
            }
            session.record(result -> result.cliffs = Stream.concat(
                            Stream.ofNullable(result.cliffs).flatMap(List::stream), found.stream())
                    .toList());
            if (!found.isEmpty()) {
                listener.event(new RunEvent.Checkpoint());
            }
            Duration left = Duration.ofNanos((System.nanoTime() - startNs) / i * (gaps - i));
            listener.event(new RunEvent.Advanced(i, gaps, "gaps refined", Optional.of(left)));
        }
    }

    private Cliff cliff(CliffSearch.Step step) {
        Workload before = at(step.from());
        Workload after = at(step.to());
        Point named =
                PointAssembler.ofTimeAlone(before, algorithm, step.before().medianUs());
        return new Cliff(
                named.collective(),
                algorithm,
                named.type(),
                named.op(),
                named.root(),
                inPlace,
                before.bytes(),
                after.bytes(),
                step.before().medianUs(),
                step.after().medianUs(),
                step.low(),
                step.high(),
                probe.choice(before).orElse(null),
                probe.choice(after).orElse(null));
    }

    private Workload at(long size) {
        return series.at(size).withInPlace(inPlace);
    }
}
