package collbench.bench.experiment.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.engine.RunEvent;
import collbench.bench.testing.MadeUp;
import collbench.core.result.Point;
import collbench.core.result.WrongElement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SweepTest {
    @Test
    void anEndlessRunDropsItsOldestRowButNeverAWrongOne() {
        Point right = MadeUp.point("all_reduce", 8, 1);
        Point.Builder faulty = new Point.Builder(right);
        faulty.inPlace = true;
        faulty.wrong = 1L;
        faulty.firstWrong = new WrongElement(0, 0, "1", "2");
        Point wrong = faulty.build();
        Point older = MadeUp.point("all_reduce", 16, 1);
        Point newer = MadeUp.point("all_reduce", 32, 1);
        List<Point> points = new ArrayList<>(List.of(right, wrong, older, older, newer, newer));

        Sweep.dropOldest(points, 4, 2);

        assertThat(points).containsExactly(right, wrong, newer, newer);
    }

    @Test
    void theTimeLeftCountsLargeSizesByTheirBytesAndKnownOnesAsTheyWere() {
        TimeLeft left = new TimeLeft();
        left.expect(List.of(8L, 1L << 30), 2);
        Point small = MadeUp.point("all_reduce", 8, 1);

        // One more small row of 0.1 s, and two of 20 operations at the assumed 2 GB/s.
        assertThat(left.after(8, 100_000_000, small).left().orElseThrow().toMillis())
                .isEqualTo(21_574);
        assertThat(left.after(1L << 30, 3_000_000_000L, small))
                .isEqualTo(new RunEvent.Advanced(2, 4, "rows", Optional.of(Duration.ofMillis(3100))));
    }
}
