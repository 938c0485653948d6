package collbench.bench.engine;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.testing.MadeUp;
import collbench.core.ExitStatus;
import collbench.core.result.Finding;
import collbench.core.result.RunResult;
import collbench.core.result.Verdict;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResultRecorderTest {
    private final ResultRecorder recorder = new ResultRecorder(Request.NONE, List.of());

    @ParameterizedTest
    @CsvSource({
        "'', 0, PASS", "NOT_JUDGED, 5, UNKNOWN", "NOT_JUDGED SLOW, 1, FAIL", "BELOW_FLOOR, 1, FAIL",
                "SLOW WRITE_FAILED, 3, FAIL",
        "WRITE_FAILED BELOW_MIN_BW, 7, FAIL", "BELOW_FLOOR WRONG_DATA, 7, FAIL", "WRONG_DATA ERROR, 3, FAIL",
                "WRONG_DATA TIMEOUT, 4, FAIL", "BAD_INPUT, 2, FAIL"
    })
    void theGravestFindingGivesTheExitCode(String kinds, int code, Verdict verdict) {
        Stream.of(kinds.split(" "))
                .filter(kind -> !kind.isEmpty())
                .forEach(kind -> recorder.finding(new Finding(Finding.Kind.valueOf(kind), "why")));

        assertThat(recorder.finish(Optional.empty()).code()).isEqualTo(code);
        assertThat(recorder.snapshot().verdict()).isEqualTo(verdict);
    }

    @Test
    void aRunThatIsStillGoingDoesNotPassAndHasItsWarningsOfStalls() {
        recorder.points(List.of(MadeUp.detailed(MadeUp.point("all_reduce", 1024, 10), 1, 2, 1)));

        assertThat(recorder.snapshot().verdict()).isEqualTo(Verdict.FAIL);
        assertThat(recorder.snapshot().warnings())
                .singleElement()
                .asString()
                .startsWith("all_reduce stalls now and then: at 1 KiB, with algorithm library,");

        recorder.finish(Optional.of(new Finding(Finding.Kind.INTERRUPTED, "ended")));
        assertThat(recorder.snapshot().warnings()).hasSize(1);
    }

    @Test
    void aPointSurvivesTheWayToAnotherRank() {
        List<Object> values = List.of(
                MadeUp.detailed(MadeUp.point("all_gather", 8, 1.5), 2, 3, 4), Map.of("ü\0", ExitStatus.TIMEOUT));

        assertThat(RecordCodec.<List<Object>>decode(RecordCodec.encode(values))).isEqualTo(values);
    }

    @Test
    void theFirstCauseStands() {
        recorder.finish(Optional.of(new Finding(Finding.Kind.INTERRUPTED, "cancelled")));
        recorder.finish(Optional.of(new Finding(Finding.Kind.ERROR, "a peer has gone")));

        assertThat(recorder.snapshot().error()).isEqualTo("cancelled");
        assertThat(recorder.snapshot().allFindings()).extracting(Finding::text).containsExactly("cancelled");
    }

    @Test
    void aHangAfterAPassFailsIt() {
        recorder.finish(Optional.empty());

        assertThat(recorder.finish(Optional.of(new Finding(Finding.Kind.TIMEOUT, "hung"))))
                .isEqualTo(ExitStatus.TIMEOUT);
        assertThat(recorder.snapshot().verdict()).isEqualTo(Verdict.FAIL);
    }

    @Test
    @Timeout(30)
    void theResultIsSavedWhileNobodyReadsTheMessages() {
        CompletableFuture<RunResult> saved = new CompletableFuture<>();
        RunListener blockedUntilSaved = new RunListener() {
            @Override
            public void finding(Finding finding) {
                saved.join();
            }

            @Override
            public void ending(RunResult result) {
                saved.complete(result);
            }
        };

        new ResultRecorder(Request.NONE, List.of(blockedUntilSaved))
                .finish(Optional.of(new Finding(Finding.Kind.TIMEOUT, "hung")));

        assertThat(saved.join().error()).isEqualTo("hung");
    }
}
