package collbench.core.schedule;

import java.util.List;
import java.util.function.UnaryOperator;

/**
 * What one rank does for one operation, as plain data.
 *
 * <p>Rounds run one after another. Within a round, transfers run at the same time as each other and as the local
 * steps, so they must not depend on one another; the local steps keep their order.
 *
 * <p>A send and its receive stand in rounds of the same index, and a rank that has nothing to do keeps an empty round.
 * That lets one thread drive several ranks in lockstep. Transfers between two ranks match in their order.
 */
public record Schedule(List<List<Step>> rounds, long scratchCount) {
    /** The same schedule in a larger group, where its rank i is {@code ranks.get(i)}. */
    public Schedule among(List<Integer> ranks) {
        UnaryOperator<Step> renumber = step -> switch (step) {
            case Step.Send send -> new Step.Send(send.from(), send.count(), ranks.get(send.peer()));
            case Step.Receive receive -> new Step.Receive(receive.to(), receive.count(), ranks.get(receive.peer()));
            default -> step;
        };
        return new Schedule(
                rounds.stream()
                        .map(round -> round.stream().map(renumber).toList())
                        .toList(),
                scratchCount);
    }
}
