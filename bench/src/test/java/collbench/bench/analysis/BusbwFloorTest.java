package collbench.bench.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.testing.MadeUp;
import collbench.core.result.Point;
import java.util.List;
import org.junit.jupiter.api.Test;

class BusbwFloorTest {
    @Test
    void aFloorFindsTheRowThatRoundingMadeSmallerThanItsSize() {
        long bytes = (1L << 30) / 3 / 16 * 16 * 3;
        Point.Builder point = new Point.Builder(MadeUp.point("all_gather", bytes, 1));
        point.count = bytes / 12;
        point.bytesPerRank = bytes / 3;
        point.busbwGbS = 100.0;
        List<Point> points = List.of(point.build());
        assertThat(BusbwFloor.parse("allgather:1G=100").miss(points)).isEmpty();
        assertThat(BusbwFloor.parse("allgather:1G=100.1").miss(points))
                .get()
                .asString()
                .contains("below the 100.1 GB/s");
        assertThat(BusbwFloor.parse("allgather:2G=1").miss(points))
                .get()
                .asString()
                .contains("not measured");
    }

    @Test
    void aFloorAtAnOddSizeFindsTheRowOfItsWholeElements() {
        List<Point> points = List.of(MadeUp.point("all_reduce", 1_000_000, 1));

        assertThat(BusbwFloor.parse("all_reduce:1000003=1").miss(points)).isEmpty();
        assertThat(BusbwFloor.parse("all_reduce:1000004=1").miss(points)).isPresent();
    }

    @Test
    void theSlowestPointOfTheSizeCounts() {
        List<Point> points = List.of(MadeUp.point("all_reduce", 1 << 20, 1), MadeUp.point("all_reduce", 1 << 20, 1e6));

        assertThat(BusbwFloor.parse("all_reduce:1M=1").miss(points)).isPresent();
        assertThat(BusbwFloor.parse("all_reduce:1M=1").miss(points.subList(0, 1)))
                .isEmpty();
    }
}
