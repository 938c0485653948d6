package collbench.core.direct;

import collbench.core.gpu.Kernel;
import java.time.Duration;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** Ranks that each have a GPU of their own meet in a kernel, so that the host never waits for the stream. */
final class DeviceMeeting implements Meeting {
    private final List<GpuAccess> accesses;
    private final Kernel[] kernels;
    private final List<Integer> ranks;
    private final int firstSeat;
    private final Duration patience;

    /**
     * @param flags for each member of this thread, where it sees each seat's word for every seat
     * @param ranks by seat
     */
    DeviceMeeting(
            List<GpuAccess> accesses, List<List<Long>> flags, List<Integer> ranks, int firstSeat, Duration patience) {
        this.accesses = accesses;
        this.ranks = ranks;
        this.firstSeat = firstSeat;
        this.patience = patience;
        this.kernels = IntStream.range(0, accesses.size())
                .mapToObj(local -> accesses.get(local).meeting(flags.get(local), firstSeat + local, patience))
                .toArray(Kernel[]::new);
    }

    /** The kernels keep track of it. */
    @Override
    public long nextHalf() {
        return 0;
    }

    @Override
    public void meet() {
        for (Kernel kernel : kernels) {
            kernel.launch(1);
        }
    }

    @Override
    public void verify() {
        for (int local = 0; local < accesses.size(); local++) {
            OptionalInt absent = accesses.get(local).absentSeat();
            if (absent.isPresent()) {
                throw Meeting.missed(ranks.get(firstSeat + local), ranks.get(absent.getAsInt()), patience);
            }
        }
    }
}
