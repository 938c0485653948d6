package collbench.core.algorithm;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.core.backend.BackendOptions;
import collbench.core.backend.Communicator;
import collbench.core.backend.Job;
import collbench.core.host.HostMemory;
import collbench.core.job.Team;
import collbench.core.threads.ThreadBackend;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** MPI has only so many communicators, so whoever makes a job frees it. */
class FreeingTest {
    /** A job of one, which records on which thread it is freed. */
    private record RecordingJob(String name, List<String> freed, Optional<String> othersFailure) implements Job {
        @Override
        public int member() {
            return 0;
        }

        @Override
        public int size() {
            return 1;
        }

        @Override
        public void barrier() {}

        @Override
        public void allReduce(long[] values, Fold fold) {}

        @Override
        public List<byte[]> gather(byte[] mine) {
            return List.of(mine);
        }

        @Override
        public byte[] broadcast(byte[] mine) {
            return mine;
        }

        @Override
        public Optional<String> first(Optional<String> mine) {
            return mine.or(() -> othersFailure);
        }

        @Override
        public Job split(int colour) {
            return new RecordingJob("split", freed, othersFailure);
        }

        @Override
        public Job node() {
            return new RecordingJob("node", freed, othersFailure);
        }

        @Override
        public void free() {
            freed.add(name + " on " + Thread.currentThread().getName());
        }
    }

    private final List<String> freed = new ArrayList<>();
    private final String thisThread = Thread.currentThread().getName();

    @Test
    void directFreesItsNodeJobWhenItLeaves() {
        Algorithm joined = join(Optional.empty());
        assertThat(freed).isEmpty();

        joined.leave();

        assertThat(freed).containsExactly("node on " + thisThread);
    }

    @Test
    void aFailedJoinFreesItOnce() {
        Algorithm refused = join(Optional.of("rank 1 cannot share"));
        refused.leave();

        assertThat(refused).isEqualTo(new DirectAlgorithm.Unavailable("rank 1 cannot share"));
        assertThat(freed).containsExactly("node on " + thisThread);
    }

    @Test
    void aTeamFreesOnceAndOnTheThreadThatMayCallMpi() {
        Team.run(new RecordingJob("world", freed, Optional.empty()), 3, team -> {
            team.split(0).free();
            return true;
        });

        assertThat(freed).containsExactly("split on " + thisThread);
    }

    private Algorithm join(Optional<String> othersFailure) {
        Job world = new RecordingJob("world", freed, othersFailure);
        Communicator communicator =
                new ThreadBackend().connect(world, List.of(new HostMemory()), BackendOptions.plain("host", 1));
        return Algorithms.DIRECT.join(communicator, world, Duration.ofSeconds(60));
    }
}
