package collbench.core.gpu;

import static java.nio.charset.StandardCharsets.UTF_8;

import collbench.core.BenchException;
import collbench.core.backend.Job;
import collbench.core.host.Libc;
import collbench.core.job.LibraryThreads;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;

/**
 * Makes the NCCL communicators of one thread. The whole group does it together.
 *
 * <p>Ranks on different networks would wait for each other for ever, and up to version 2.21 they do so inside the
 * library's own start. That therefore runs on another thread, while this one compares the ranks' choices.
 */
record NcclStartUp(NcclBackend.LoadedLibrary library, Job group, Optional<String> transport) {
    private static final int MOST_HOSTS_NAMED = 4;

    long[] communicators(GpuMemory[] gpus, OptionalInt mostPeers) {
        Nccl nccl = library.nccl();
        // An older library prints it itself, past its log.
        if (group.member() == 0 && nccl.since(22)) {
            library.log().passOnVersion();
        }
        byte[] id = agreeOnId();
        CompletableFuture<long[]> started = CompletableFuture.supplyAsync(
                () -> nccl.inGroup(
                        gpus,
                        (local, out) -> nccl.commInitRank(
                                out, group.size() * gpus.length, id, group.member() * gpus.length + local, mostPeers)),
                LibraryThreads.named("nccl-start"));
        group.together(
                () -> await(CompletableFuture.anyOf(started, library.log().networkChosen())));
        verifyNetwork(library.log().network(), started);
        return await(started);
    }

    private byte[] agreeOnId() {
        List<byte[]> id = new ArrayList<>();
        group.together(() -> id.add(group.member() == 0 ? library.nccl().uniqueId() : new byte[0]));
        return group.broadcast(id.getFirst());
    }

    private void verifyNetwork(NcclNetwork mine, CompletableFuture<?> started) {
        boolean unwanted = transport.filter(wanted -> !mine.mayBe(wanted)).isPresent();
        boolean differs = !group.first(Optional.of(mine.name())).orElseThrow().equals(mine.name());
        boolean anyUnwanted = group.max(unwanted ? 1 : 0) == 1;
        if (group.max(differs ? 1 : 0) == 0) {
            if (!anyUnwanted) {
                return;
            }
            // This start will end, and the process should not exit in the middle of it.
            group.together(() -> await(started));
        }
        Map<String, Set<String>> hostsOfNetwork = new LinkedHashMap<>();
        for (byte[] bytes : group.gather((mine.name() + "\n" + Libc.hostname()).getBytes(UTF_8))) {
            String[] choice = new String(bytes, UTF_8).split("\n", 2);
            hostsOfNetwork
                    .computeIfAbsent(choice[0], _ -> new LinkedHashSet<>())
                    .add(choice[1]);
        }
        // The rarest first, since that is the one to look at.
        String choices = hostsOfNetwork.entrySet().stream()
                .sorted(Comparator.comparingInt(choice -> choice.getValue().size()))
                .map(choice -> choice.getKey() + " on " + some(choice.getValue()))
                .collect(Collectors.joining(", and "));
        String problem = anyUnwanted
                ? "--transport " + transport.orElseThrow() + " was asked for"
                : "the ranks need one network";
        group.failIfAny(Optional.of(problem + ", but " + library.nccl().name() + " chose " + choices
                + "; run doctor there, or set NCCL_DEBUG=INFO to see why"));
    }

    private static String some(Set<String> hosts) {
        String named = hosts.stream().limit(MOST_HOSTS_NAMED).collect(Collectors.joining(", "));
        return hosts.size() > MOST_HOSTS_NAMED ? named + " and " + (hosts.size() - MOST_HOSTS_NAMED) + " more" : named;
    }

    private static <T> T await(CompletableFuture<T> step) {
        try {
            return step.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof BenchException failure ? failure : e;
        }
    }
}
