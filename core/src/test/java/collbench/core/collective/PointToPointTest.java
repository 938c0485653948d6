package collbench.core.collective;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.core.data.DataType;
import collbench.core.data.ReduceOp;
import collbench.core.data.TestData;
import collbench.core.schedule.Place;
import collbench.core.schedule.Schedule;
import collbench.core.schedule.Step;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.ObjLongConsumer;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** A collective's sends and receives, played through on numbers, leave what it expects and nothing else. */
class PointToPointTest {
    private record Element(int rank, Place.Area area, long index) {}

    private record Link(int from, int to) {}

    private final Map<Element, Long> memory = new HashMap<>();
    private final Map<Link, Queue<Long>> inFlight = new HashMap<>();

    @ParameterizedTest
    @FieldSource("collbench.core.collective.Collectives#ALL")
    void theScheduleLeavesTheExpectedOutput(Collective collective) {
        for (int ranks : new int[] {1, 3, 8}) {
            if (collective.refusal(ranks).isEmpty()) {
                check(new Workload(collective, DataType.INT64, ReduceOp.AVG, ranks / 2, 14, ranks, false));
            }
        }
    }

    private void check(Workload work) {
        memory.clear();
        List<Schedule> schedules = new ArrayList<>();
        Map<Element, Long> expected = new HashMap<>();
        for (int rank = 0; rank < work.ranks(); rank++) {
            schedules.add(work.collective().pointToPoint(work, rank));
            for (long i = 0; i < work.sendCount(); i++) {
                memory.put(element(rank, Place.input(0), i), input(work, rank, i));
            }
            for (Expected stretch : work.collective().expected(work, rank)) {
                for (long i = 0; i < stretch.count(); i++) {
                    expected.put(
                            element(rank, Place.output(stretch.offset()), i),
                            input(work, stretch.source(), stretch.sourceOffset() + i));
                }
            }
        }
        for (int round = 0; round < schedules.getFirst().rounds().size(); round++) {
            for (boolean receives : new boolean[] {false, true}) {
                for (int rank = 0; rank < work.ranks(); rank++) {
                    for (Step step : schedules.get(rank).rounds().get(round)) {
                        if ((step instanceof Step.Receive) == receives) {
                            play(work, rank, step);
                        }
                    }
                }
            }
            assertThat(inFlight.values()).allMatch(Queue::isEmpty, "received in the round in which it was sent");
        }
        memory.keySet().removeIf(element -> element.area() != Place.Area.OUTPUT);

        assertThat(memory).as("%s", work).isNotEmpty().isEqualTo(expected);
    }

    private void play(Workload work, int rank, Step step) {
        for (long index = 0; index < step.count(); index++) {
            long i = index;
            ToLongFunction<Place> read = place -> memory.get(element(rank, place, i));
            ObjLongConsumer<Place> write = (place, value) -> memory.put(element(rank, place, i), value);
            switch (step) {
                case Step.Send send -> link(rank, send.peer()).add(read.applyAsLong(send.from()));
                case Step.Receive receive ->
                    write.accept(receive.to(), link(receive.peer(), rank).remove());
                case Step.Copy copy -> write.accept(copy.to(), read.applyAsLong(copy.from()));
                case Step.Combine sum ->
                    write.accept(sum.to(), read.applyAsLong(sum.left()) + read.applyAsLong(sum.right()));
                case Step.Divide divide -> write.accept(divide.at(), read.applyAsLong(divide.at()) / work.ranks());
            }
        }
    }

    private Queue<Long> link(int from, int to) {
        return inFlight.computeIfAbsent(new Link(from, to), _ -> new ArrayDeque<>());
    }

    private static Element element(int rank, Place place, long index) {
        return new Element(rank, place.area(), place.offset() + index);
    }

    private static long input(Workload work, int source, long index) {
        return source == TestData.REDUCED
                ? IntStream.range(0, work.ranks())
                                .mapToLong(rank -> input(work, rank, index))
                                .sum()
                        / work.ranks()
                : (1000L << source) + index;
    }
}
