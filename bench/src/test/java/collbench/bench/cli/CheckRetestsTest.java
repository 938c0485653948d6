package collbench.bench.cli;

import static collbench.bench.testing.InProcess.bench;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.testing.MadeUp;
import collbench.bench.testing.Outcome;
import collbench.core.result.RankInfo;
import collbench.core.result.RunResult;
import collbench.core.result.Status;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckRetestsTest extends CheckFixture {
    private static final int NIGHT = 20;
    private static final IntToDoubleFunction SLOW = at64MiB(2);

    private final List<Object> retests = new ArrayList<>();

    @BeforeEach
    void fillTheHistory() {
        fill(12, night -> quiet(night, _ -> 1));
    }

    @Test
    void aSuspectPutsOffTheVerdictAndAsksForItsSizeWithTheNightsBuffers() throws IOException {
        Path next = folder.resolve("next");
        Path prom = folder.resolve("v.prom");

        check(quiet(NIGHT, SLOW), "--record", "--output", prom, "--next-retest", next)
                .exits(5);

        assertThat(next).hasContent("--sizes 67108864 -e 1073741824 --retest-of 2026-01-21T02:00:00Z");
        assertThat(prom).doesNotExist();
        assertThat(files("")).hasSize(12);
        check(quiet(NIGHT, _ -> 1), "--next-retest", next).exits(0);
        assertThat(next).isEmptyFile();
    }

    @Test
    void aRoundedSizeIsAskedForAsItWasTheFirstTime() {
        IntFunction<RunResult.Builder> rounded = night -> {
            RunResult.Builder run = quiet(night, night == NIGHT ? SLOW : _ -> 1);
            run.points.replaceAll(
                    point -> MadeUp.point(point.collective(), point.bytes() - 16, requireNonNull(point.timeUs())));
            return run;
        };
        fill(12, rounded);

        check(rounded.apply(NIGHT), "--next-retest", folder.resolve("next")).exits(5);

        assertThat(folder.resolve("next")).content().startsWith("--sizes 67108864 ");
    }

    @Test
    void aFlukeIsClearedAndStaysSoWhenTheNightIsJudgedAgain() throws IOException {
        RunResult.Builder night = quiet(NIGHT, SLOW);
        retest(_ -> 1, _ -> {});
        checkWithRetests(night).exits(1);
        retest(_ -> 1, _ -> {});

        String verdict = checkWithRetests(night, "--record").exits(0).out();

        assertThat(verdict).contains("2 retests measured 64 MiB again, and cleared the first launch's alarm");
        assertThat(check(night, "--record").exits(0).out()).isEqualTo(verdict);
        assertThat(files("")).hasSize(13);
        Path stored = Path.of(verdict.replaceFirst("(?s).*Recorded as ", "").strip());
        assertThat(verdict)
                .startsWith(
                        bench("check", stored, "--history", history).exits(0).out());
        for (List<Path> paths : List.of(List.of(history), List.of(save(night), history))) {
            Path page = folder.resolve("r.html");
            bench(Stream.concat(Stream.of("report", "--output", page), paths.stream())
                            .toArray())
                    .exits(0);
            assertThat(page)
                    .content()
                    .contains(verdict.lines().findFirst().orElseThrow().replace("pass: ", ""));
        }
        Outcome nextNight = check(quiet(NIGHT + 1, _ -> 1)).exits(0);
        assertThat(nextNight.out()).contains("13 earlier runs");
        assertThat(nextNight.warnings()).isEmpty();
    }

    @Test
    void aFaultIsConfirmedAtTheMedianOfAllLaunches() {
        retest(at64MiB(1.5), _ -> {});
        retest(at64MiB(1.4), _ -> {});

        assertThat(checkWithRetests(quiet(NIGHT, SLOW), "--next-retest", folder.resolve("next"))
                        .exits(1)
                        .out())
                .containsPattern("^regression: all_reduce 64 MiB, (49|50|51)% slower");
    }

    @Test
    void aHiccupThatRetestsRepeatNeedsNoSecondNight() {
        IntToDoubleFunction hiccup = at64MiB(1.08);
        RunResult.Builder night = quiet(NIGHT, hiccup);
        check(night).exits(0);
        retest(hiccup, _ -> {});
        retest(hiccup, _ -> {});

        checkWithRetests(night).exits(1);
    }

    @ParameterizedTest
    @CsvSource({"WRONG_DATA, 7", "TIMEOUT, 1", "INCOMPLETE, 1"})
    void aRetestThatFailsFailsItsNightForGood(Status status, int exit) {
        RunResult.Builder night = quiet(NIGHT, SLOW);
        retest(_ -> 1, _ -> {});
        retest(_ -> 1, run -> run.status = status);

        assertThat(checkWithRetests(night, "--record", "--next-retest", folder.resolve("next"))
                        .exits(exit)
                        .out())
                .contains("in a retest, the run failed");
        check(night).exits(exit);
    }

    @Test
    void retestsOnOtherHostsBuffersOrSoftwareClearNothing() {
        List<Consumer<RunResult.Builder>> differences = List.of(
                run -> run.devices.replaceAll(
                        rank -> new RankInfo(rank.rank(), 0, rank.rank(), "other" + rank.host(), 0, "", "Test GPU")),
                run -> run.method = requireNonNull(run.method).withMaxBytes(64 << 20),
                run -> run.libraries.put("nccl", "2.28.3"),
                run -> run.settings.put("NCCL_ALGO", "Tree"),
                run -> run.transport = "Socket");
        for (Consumer<RunResult.Builder> difference : differences) {
            retests.clear();
            retest(_ -> 1, difference);
            retest(_ -> 1, difference);

            assertThat(checkWithRetests(quiet(NIGHT, SLOW), "--next-retest", folder.resolve("next"))
                            .exits(1)
                            .out())
                    .contains("not used: 2 retests");
        }
    }

    @Test
    void aRetestIsNeverANightNorAnotherNightsNorTwo() {
        Path stray = retest(_ -> 1, run -> run.labels.put("retest_of", "2026-01-02T02:00:00Z"));

        checkWithRetests(quiet(NIGHT, SLOW)).isRefused(2, "belongs to another run");
        bench("check", stray, "--history", history, "--record").isRefused(2, "is a retest");
        bench("accept", stray, "--history", history, "--reason", "no").isRefused(2, "is a retest");
        Path once = retest(_ -> 1, _ -> {});
        check(quiet(NIGHT, SLOW), "--retest", once, "--retest", once).isRefused(2, "is a copy");
        assertThat(bench("check", save(quiet(NIGHT, _ -> 1)), "--history", folder)
                        .err())
                .contains(stray + ": a retest counts only with its night");
    }

    @Test
    void anEarlierRunIsNoRetest() {
        retest(_ -> 1, run -> run.startTime = "2026-01-20T02:00:00Z");

        checkWithRetests(quiet(NIGHT, SLOW)).isRefused(2, "before the run that it should measure again");
    }

    @ParameterizedTest
    @CsvSource({"false, 'failed: the run failed'", "true, 'failed: in a retest, the run failed'"})
    void aLaunchThatEndsBadlyAfterASoundResultFailsItsNightForGood(boolean retested, String verdict) {
        RunResult.Builder night = quiet(NIGHT, _ -> 1);
        if (retested) {
            retest(_ -> 1, _ -> {});
        }
        Path page = folder.resolve("r.html");

        checkWithRetests(night, "--record", "--launch-failed", "status 9").exits(1);

        assertThat(check(night).exits(1).out()).startsWith(verdict + ", with status error: status 9");
        bench("report", save(night), history, "--output", page).exits(0);
        assertThat(page).content().contains("<h1>Failed</h1>");
        accept(night).isRefused(2, "status 9");
        assertThat(check(quiet(NIGHT + 1, _ -> 1)).exits(0).out()).contains("12 earlier runs");
    }

    @Test
    void aFlukeThatRetestsClearedIsNotAcceptedWithItsNight() {
        RunResult.Builder night = quiet(NIGHT, SLOW);
        retest(_ -> 1, _ -> {});
        retest(_ -> 1, _ -> {});
        checkWithRetests(night, "--record").exits(0);

        accept(night).exits(0);

        assertThat(check(quiet(NIGHT + 1, SLOW)).exits(1).out()).startsWith("regression: all_reduce 64 MiB");
        assertThat(check(quiet(NIGHT + 1, _ -> 1)).exits(0).out()).startsWith("pass");
    }

    @Test
    void aRunFromTheFutureIsNotAccepted() {
        accept(quiet(100_000, _ -> 1)).isRefused(2, "dated in the future");
    }

    private Outcome accept(RunResult.Builder night) {
        return bench("accept", save(night), "--history", history, "--reason", "new switch");
    }

    private static IntToDoubleFunction at64MiB(double factor) {
        return point -> point == 20 ? factor : 1;
    }

    private Path retest(IntToDoubleFunction factor, Consumer<RunResult.Builder> change) {
        RunResult.Builder run = quiet(NIGHT, factor);
        run.points.removeIf(point -> point.bytes() != 64 << 20);
        change.accept(run);
        Path file = MadeUp.save(run, folder.resolve("retest-" + retests.size() + ".json"));
        retests.addAll(List.of("--retest", file));
        return file;
    }

    private Outcome checkWithRetests(RunResult.Builder night, Object... more) {
        return check(night, Stream.concat(retests.stream(), Stream.of(more)).toArray());
    }
}
