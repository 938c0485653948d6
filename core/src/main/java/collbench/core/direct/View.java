package collbench.core.direct;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The buffers of a node's ranks, by seat, at the addresses where the rank in {@code seat} sees them. */
record View(int seat, List<Long> inputs, List<Long> outputs, List<Long> stages) {
    int seats() {
        return inputs.size();
    }

    long input() {
        return inputs.get(seat);
    }

    long output() {
        return outputs.get(seat);
    }

    /** Copies this rank's input to its stage. */
    Moves staging(long count) {
        return Moves.copies(
                Moves.Motion.ROTATING,
                Moves.Motion.STAGED,
                count,
                Stream.of(Moves.copy(input(), List.of(stages.get(seat)))));
    }

    /** Every output from {@code offsetBytes} on. This rank's comes first, so that ranks do not all start on one. */
    List<Long> outputsAt(long offsetBytes) {
        return IntStream.range(0, seats())
                .mapToObj(distance -> outputs.get((seat + distance) % seats()) + offsetBytes)
                .toList();
    }
}
