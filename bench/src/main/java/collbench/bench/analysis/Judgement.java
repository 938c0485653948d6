package collbench.bench.analysis;

import collbench.bench.text.Words;
import collbench.core.result.Finding;
import collbench.core.result.Point;
import collbench.core.result.RunResult;
import collbench.core.result.Status;
import collbench.core.result.Verdict;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A night's verdict and the reasons for it.
 *
 * @param failures what fails the night whatever its speed
 * @param findings regressions, the worst first, then improvements
 * @param doubts regressions that may be flukes, and count only if the next run has them too
 * @param timeRatios for each of the night's points, its time over the usual one; NaN where it was not judged
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared, and a long history holds many.
public record Judgement(
        RunSummary night,
        CheckStatus verdict,
        List<String> failures,
        List<SpeedChange> findings,
        List<SpeedChange> doubts,
        List<String> notes,
        int earlierNights,
        @Nullable RunSummary lastGood,
        double[] timeRatios) {
    /** By the run's own outcome alone. */
    public static Judgement withoutHistory(RunSummary night) {
        CheckStatus verdict = night.wrongData
                ? CheckStatus.WRONG_DATA
                : night.failures.isEmpty() ? CheckStatus.PASS : CheckStatus.FAILED;
        double[] ratios = new double[night.keys().size()];
        Arrays.fill(ratios, Double.NaN);
        return new Judgement(night, verdict, night.failures, List.of(), List.of(), List.of(), 0, null, ratios);
    }

    /** The same, for a run that has a verdict of its own. */
    public static Judgement of(RunResult run, RunSummary night) {
        Judgement plain = withoutHistory(night);
        if (run.verdict() != Verdict.UNKNOWN) {
            return plain;
        }
        List<String> reasons = run.allFindings().stream().map(Finding::text).toList();
        return new Judgement(
                night, CheckStatus.CANNOT_TELL, List.of(), List.of(), List.of(), reasons, 0, null, plain.timeRatios);
    }

    /** For a file that could not be judged at all. */
    public static Judgement ofNoRun(Path file, String reason, Instant now) {
        RunResult.Builder run = new RunResult.Builder();
        run.status = Status.ERROR;
        run.error = reason;
        return withoutHistory(new RunSummary(
                RunGroup.merge(file, List.of(run.build()), List.of()).getFirst(), now));
    }

    /** Failed, if the points miss one of the floors. */
    public Judgement heldTo(List<BusbwFloor> floors, List<Point> points) {
        Judgement judgement = this;
        for (BusbwFloor floor : floors) {
            judgement = floor.miss(points).map(judgement::failedBy).orElse(judgement);
        }
        return judgement;
    }

    public Judgement failedBy(String failure) {
        if (failures.contains(failure)) {
            return this;
        }
        CheckStatus worse = verdict.isBad() ? verdict : CheckStatus.FAILED;
        return new Judgement(
                night, worse, with(failures, failure), findings, doubts, notes, earlierNights, lastGood, timeRatios);
    }

    Judgement noting(String note) {
        return new Judgement(
                night, verdict, failures, findings, doubts, with(notes, note), earlierNights, lastGood, timeRatios);
    }

    private static List<String> with(List<String> items, String more) {
        return Stream.concat(items.stream(), Stream.of(more)).toList();
    }

    /** The first reason for the verdict. */
    public String summary() {
        if (!failures.isEmpty()) {
            return failures.getFirst();
        }
        if (!findings.isEmpty()) {
            return findings.getFirst().headline()
                    + (findings.size() > 1 ? ", and " + (findings.size() - 1) + " more" : "");
        }
        if (!doubts.isEmpty()) {
            return "nothing certain, but watch " + doubts.getFirst().headline();
        }
        if (verdict == CheckStatus.TOO_LITTLE_HISTORY) {
            return "needs " + Noise.LEAST_NIGHTS + " earlier runs of this set-up"
                    + (earlierNights < Noise.LEAST_NIGHTS
                            ? ", and has " + earlierNights + " (" + (Noise.LEAST_NIGHTS - earlierNights) + " more)"
                            : " with these points");
        }
        if (verdict == CheckStatus.CANNOT_TELL) {
            return notes.getFirst();
        }
        long judged = Arrays.stream(timeRatios).filter(Double::isFinite).count();
        return judged == 0
                ? Words.count(timeRatios.length, "point") + ", not judged against a history"
                : Words.count(judged, "point") + " within the spread of " + earlierNights + " earlier runs";
    }

    /** What is different from the last good run, each as "nccl: 2.27.7 -> 2.28.3". */
    public List<String> changes() {
        List<String> changes = new ArrayList<>();
        if (lastGood == null) {
            return changes;
        }
        Set<String> names = new LinkedHashSet<>(night.circumstances.keySet());
        names.addAll(lastGood.circumstances.keySet());
        if (!lastGood.circumstances.containsKey(RunGroup.NETWORK)
                || !night.circumstances.containsKey(RunGroup.NETWORK)) {
            // An older release, or another tool, did not record these.
            names.removeIf(name -> (name.equals(RunGroup.NETWORK) || name.endsWith("_path"))
                    && lastGood.circumstances.containsKey(name) != night.circumstances.containsKey(name));
        }
        for (String name : names) {
            String before = lastGood.circumstances.getOrDefault(name, "(unset)");
            String now = night.circumstances.getOrDefault(name, "(unset)");
            if (!before.equals(now)) {
                changes.add(name + ": " + before + " -> " + now);
            }
        }
        Set<String> newHosts = new LinkedHashSet<>(night.ranksByHost.keySet());
        newHosts.removeAll(lastGood.ranksByHost.keySet());
        if (!newHosts.isEmpty()) {
            changes.add("new hosts: " + Words.some(newHosts));
        }
        return changes;
    }

    public Optional<SpeedChange> worstRegression() {
        return findings.stream().filter(SpeedChange::isRegression).findFirst();
    }

    /** The command that looks for the slow node or link behind the worst regression, if there is one. */
    public Optional<String> locateCommand() {
        return worstRegression().map(worst -> {
            String hosts = night.ranksByHost.entrySet().stream()
                    .map(host -> host.getKey() + ":" + host.getValue())
                    .collect(Collectors.joining(","));
            String ranks = night.setup().part(Setup.RANKS);
            String size = sizeArgument(worst.worstBytes());
            return "mpirun" + (ranks.equals(Setup.NOT_STATED) ? "" : " -np " + ranks)
                    + (hosts.isEmpty() ? "" : " --host " + shellWord(hosts))
                    + " java -jar " + shellWord(jar()) + " locate -b " + size + " -e " + size + backendArguments();
        });
    }

    private static String jar() {
        String classPath = System.getProperty("java.class.path");
        return classPath.matches("[^:]+\\.jar")
                ? Path.of(classPath).toAbsolutePath().normalize().toString()
                : "bench.jar";
    }

    /** Left to itself, locate takes the GPU's library wherever there is a GPU, and that may not be what was slow. */
    private String backendArguments() {
        String backend = night.setup().part(Setup.BACKEND);
        String memory = night.setup().part(Setup.MEMORY);
        return (backend.matches("mpi|nccl|rccl") ? " --backend " + backend : "")
                + (backend.equals("mpi") && memory.matches("cuda|rocm") ? " --memory " + memory : "");
    }

    private static String sizeArgument(long bytes) {
        int power = Math.min(3, Long.numberOfTrailingZeros(bytes) / 10);
        return (bytes >> (10 * power)) + List.of("", "K", "M", "G").get(power);
    }

    private static String shellWord(String text) {
        return text.matches("[\\w.,:/-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
    }
}
