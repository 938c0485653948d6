package collbench.core.threads;

import collbench.core.backend.Backend;
import collbench.core.backend.BackendOptions;
import collbench.core.backend.Communicator;
import collbench.core.backend.Job;
import collbench.core.backend.Member;
import collbench.core.backend.Memory;
import collbench.core.backend.MemoryProvider;
import java.util.List;
import java.util.Set;

/** Ranks are threads of one process, and data moves by memory copies. It needs no MPI and no GPU. */
public final class ThreadBackend implements Backend {
    @Override
    public String label() {
        return "threads";
    }

    @Override
    public Set<Feature> features() {
        return Set.of(Feature.SEVERAL_RANKS_PER_PROCESS);
    }

    @Override
    public List<String> memories() {
        return List.of(MemoryProvider.HOST);
    }

    @Override
    public List<String> transports() {
        return List.of();
    }

    @Override
    public Communicator connect(Job group, List<Memory> memories, BackendOptions options) {
        Mailbox[][] mailboxes = group.shareInProcess(() -> Mailbox.between(group.size()));
        return new ThreadCommunicator(new Member(group.member(), memories.getFirst()), mailboxes);
    }
}
