package collbench.bench.engine.watch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StallTest {
    private static final List<String> HOSTS = List.of("a", "b", "c");
    private static final Position WAITING = new Position(7, "timing all_reduce at 8 B");

    @Test
    void aProcessThatFellSilentIsMissingWithAllItsRanks() {
        Map<Integer, List<Position>> answers = Map.of(0, List.of(WAITING), 2, List.of(WAITING));
        assertThat(new Stall(HOSTS, 4, 1, answers, Set.of(1, 2)).blame())
                .startsWith("missing: ranks 4-7 on b (no answer");
    }

    @Test
    void aBlockedPortBlamesNobody() {
        assertThat(blame(Map.of(0, WAITING), Set.of()))
                .contains("cannot be named", "2 of 3 processes")
                .doesNotContain("missing:");
    }

    @Test
    void aRankThatWaitsForNobodyIsTheOneThatTheOthersWaitFor() {
        assertThat(blame(Map.of(0, WAITING, 1, new Position(5, ""), 2, new Position(6, "allocating")), Set.of(1, 2)))
                .isEqualTo("missing: rank 2 on c (stuck outside any operation while allocating)");
    }

    @Test
    void aRankThatIsBehindIsNamedAndNotThoseAhead() {
        assertThat(blame(Map.of(0, WAITING, 1, new Position(5, ""), 2, WAITING), Set.of(1, 2)))
                .startsWith("missing: rank 1 on b (still in");
    }

    @Test
    void thousandsOfMissingRanksMakeAShortLine() {
        List<String> hosts =
                IntStream.range(0, 4096).mapToObj(host -> "n" + host).toList();
        Set<Integer> all = IntStream.range(1, 4096).boxed().collect(Collectors.toSet());
        assertThat(new Stall(hosts, 1, 1, Map.of(0, List.of(WAITING)), all).blame())
                .contains("and 4087 more")
                .hasSizeLessThan(250);
    }

    private static String blame(Map<Integer, Position> answers, Set<Integer> reachable) {
        Map<Integer, List<Position>> byProcess = new HashMap<>();
        answers.forEach((process, position) -> byProcess.put(process, List.of(position)));
        return new Stall(HOSTS, 1, 1, byProcess, reachable).blame();
    }
}
