package collbench.bench.report;

import static java.util.Objects.requireNonNull;

import collbench.bench.text.SoakWords;
import collbench.bench.text.Words;
import collbench.core.result.RunResult;
import collbench.core.result.SoakLog;
import java.util.List;

/** What the page and Markdown both tell of a soak. */
final class SoakTables {
    static final String GPUS_TITLE = "The worst readings of each GPU";

    private SoakTables() {}

    /** Nothing, for another kind of run. */
    static void write(RunResult run, Document document) {
        SoakLog soak = run.soak();
        if (soak == null) {
            return;
        }
        document.heading(Banner.capitalised(length(soak)));
        document.items(soak.coverage());
        if (soak.stallCount() > 0) {
            document.heading(stallsTitle(run));
            document.table(stalls(run));
        }
        if (!soak.gpus().isEmpty()) {
            document.heading(GPUS_TITLE);
            document.table(gpus(soak));
        }
    }

    /** Such as "a soak of 20 min, out of 2 h". */
    static String length(SoakLog soak) {
        return "a soak of " + SoakWords.time(soak.elapsedS())
                + (soak.elapsedS() < soak.plannedS() ? ", out of " + SoakWords.time(soak.plannedS()) : "");
    }

    static String stallsTitle(RunResult run) {
        long count = requireNonNull(run.soak()).stallCount();
        int listed = requireNonNull(run.stalls()).size();
        return (listed < count ? "The " + listed + " longest of " : "") + Words.count(count, "stall");
    }

    static Block.Table stalls(RunResult run) {
        return new Block.Table(
                List.of("stall at", "length", "in", "who", "sensors"),
                requireNonNull(run.stalls()).stream()
                        .map(stall -> List.of(
                                stall.time(),
                                SoakWords.time((double) stall.durationUs() / 1e6),
                                SoakWords.place(stall),
                                SoakWords.blame(stall),
                                SoakWords.sensors(stall.sensors())))
                        .toList());
    }

    static Block.Table gpus(SoakLog soak) {
        return new Block.Table(
                List.of("host", "GPU", "readings"),
                soak.gpus().stream()
                        .map(gpu -> List.of(gpu.host(), gpu.busId(), SoakWords.sensors(gpu.sensors())))
                        .toList());
    }
}
