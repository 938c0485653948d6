package collbench.core.schedule;

import java.util.List;

/**
 * What one rank does for one operation, as plain data.
 *
 * <p>Rounds run one after another. Within a round, transfers run at the same time as each other and as the local
 * steps, so they must not depend on one another; the local steps keep their order.
 *
 * <p>A send and its receive stand in rounds of the same index, and a rank that has nothing to do keeps an empty round.
 * That lets one thread drive several ranks in lockstep. Transfers between two ranks match in their order.
 */
public record Schedule(List<List<Step>> rounds, long scratchCount) {}
