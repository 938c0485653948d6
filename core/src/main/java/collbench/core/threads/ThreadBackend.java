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
import java.util.stream.IntStream;

/** Ranks are threads of one process, and data moves by memory copies. It needs no library, and ranks may share a GPU. */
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
        return List.of(MemoryProvider.HOST, "cuda", "rocm");
    }

    @Override
    public List<String> transports() {
        return List.of();
    }

    @Override
    public Communicator connect(Job group, List<Memory> memories, BackendOptions options) {
        int perThread = memories.size();
        Mailbox[][] mailboxes = group.shareInProcess(() -> Mailbox.between(group.size() * perThread));
        List<Member> members = IntStream.range(0, perThread)
                .mapToObj(local -> new Member(group.member() * perThread + local, memories.get(local)))
                .toList();
        return new ThreadCommunicator(members, mailboxes);
    }
}
