package collbench.core.gpu;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import collbench.core.backend.Backend;
import collbench.core.backend.BackendOptions;
import collbench.core.backend.Communicator;
import collbench.core.backend.Job;
import collbench.core.backend.Memory;
import collbench.core.backend.Tuner;
import collbench.core.host.Libc;
import collbench.core.host.Machine;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** NCCL or RCCL. A vendor's module says where its library is and how it differs. */
public abstract class NcclBackend implements Backend {
    /**
     * Where the two libraries differ.
     *
     * @param fp8Minor reducing fp8 needs version 2.{@code fp8Minor}
     * @param fp8Capability and devices of this {@link Gpu#capability}
     * @param allocatesBuffers whether the vendor's own tests take their buffers from the library even without {@code -R}
     */
    public record Dialect(int fp8Minor, int fp8Capability, boolean allocatesBuffers) {}

    /**
     * The library, as this process has set it up.
     *
     * @param allocatesBuffers see {@link #takesBuffersFromLibrary}
     */
    record LoadedLibrary(
            Nccl nccl, Dialect dialect, boolean allocatesBuffers, NcclSettings settings, NcclDebugLog log) {}

    /** Not of one instance: see {@link Backend#beforeTuning}. */
    private static volatile boolean tuning;

    private final Dialect dialect;
    private @Nullable LoadedLibrary loaded;
    private @Nullable NcclTunerPlugin plugin;

    protected NcclBackend(Dialect dialect) {
        this.dialect = dialect;
    }

    /** Where the library may be, in the order in which the loader would look for the vendor's tests. It fails if the vendor has no GPU here. */
    protected abstract List<String> candidates();

    /** Whether the vendor's own tests would use {@code ncclMemAlloc}, where the library has it. */
    protected boolean takesBuffersFromLibrary(BackendOptions options) {
        return dialect.allocatesBuffers() || options.registration() != 0;
    }

    /** Refuses what loading the library has brought into the process, if that cannot work. */
    protected void checkLoaded() {}

    @Override
    public final Set<Feature> features() {
        return EnumSet.of(
                Feature.SEVERAL_PROCESSES,
                Feature.SEVERAL_RANKS_PER_PROCESS,
                Feature.GRAPHS,
                Feature.REGISTRATION,
                Feature.CTA_POLICY);
    }

    @Override
    public final List<String> transports() {
        return List.of("ib", "socket", "ofi");
    }

    @Override
    public final Map<String, String> installed(BackendOptions options) {
        return open(candidates(), () -> "").description();
    }

    @Override
    public final synchronized void load(BackendOptions options) {
        if (loaded != null) {
            return;
        }
        List<String> candidates = candidates();
        NcclSettings settings = NcclSettings.ofThisProcess(label());
        NcclDebugLog log = NcclDebugLog.attach(settings);
        Nccl nccl = open(candidates, log::fatalError);
        checkLoaded();
        nccl.require(7, "collbench");
        if (options.registration() != 0) {
            nccl.require(options.registration() == 1 ? 19 : 27, "-R " + options.registration());
        }
        options.ctaPolicy().ifPresent(policy -> {
            nccl.require(policy < 2 ? 27 : 28, "-x " + policy);
            // The variable does what the field of ncclConfig_t does, and has no layout to differ between versions.
            Libc.setenv("NCCL_CTA_POLICY", Integer.toString(policy), true);
        });
        if (nccl.since(28)) {
            // nccl-tests turns it on too.
            settings.suggest("NCCL_NVLINK_UTIL_CENTRIC_SCHED_ENABLE", "1");
        }
        if (nccl.canResetLog()) {
            log.nameSubsystems();
        }
        options.transport().ifPresent(transport -> select(transport, settings));
        if (tuning) {
            // Earlier versions do not tell a plugin what they can do.
            nccl.require(22, "tune");
            plugin = NcclTunerPlugin.install();
        }
        loaded = new LoadedLibrary(nccl, dialect, takesBuffersFromLibrary(options), settings, log);
    }

    @Override
    public final Communicator connect(Job group, List<Memory> memories, BackendOptions options) {
        LoadedLibrary library;
        synchronized (this) {
            library = requireNonNull(loaded, "the library is loaded first");
        }
        List<GpuMemory> gpus = memories.stream().map(GpuMemory.class::cast).toList();
        refuseSharing(library, group, gpus);
        return new NcclCommunicator(library, group, gpus, options, OptionalInt.empty());
    }

    @Override
    public final void beforeTuning() {
        tuning = true;
    }

    /** NCCL has its own count of nodes, in which hosts that NVLink joins are one. */
    @Override
    public final synchronized Tuner tuner(Job group, int hosts, List<Memory> memories, BackendOptions options) {
        return new NcclTuner(
                requireNonNull(loaded),
                requireNonNull(plugin, "beforeTuning comes first"),
                group.size() * memories.size(),
                () -> connect(group, memories, options));
    }

    private Nccl open(List<String> candidates, Supplier<String> fatalError) {
        String name = label().toUpperCase(Locale.ROOT);
        return new Nccl(name, SharedLibrary.open(name + " was not found", candidates), fatalError);
    }

    /**
     * Steers NCCL, and leaves it to the check at start-up to refuse another network. Demanding one by name would fail
     * only on the nodes that lack it. RDMA needs no steering: it is the first choice, through the site's plugin if any.
     */
    private void select(String transport, NcclSettings settings) {
        if (transport.equals("socket")) {
            Libc.setenv("NCCL_IB_DISABLE", "1", false);
            Libc.setenv("NCCL_NET", "Socket", false);
        } else if (transport.equals("ofi")) {
            NcclPluginFiles.preferOfi(label(), settings);
        }
    }

    /** NCCL would refuse too, but only on the ranks concerned, and in words that do not say what to do. */
    private static void refuseSharing(LoadedLibrary library, Job group, List<GpuMemory> gpus) {
        // As NCCL tells hosts apart. Containers on two machines may have one name, but not one boot id.
        String hostId = library.settings.get("NCCL_HOSTID");
        String host = hostId.isEmpty() ? Libc.hostname() + "\n" + Machine.bootId() : "NCCL_HOSTID=" + hostId;
        String places =
                gpus.stream().map(gpu -> gpu.device().busId() + " of " + host).collect(Collectors.joining("\0"));
        List<String> all = group.gather(places.getBytes(UTF_8)).stream()
                .flatMap(bytes -> Arrays.stream(new String(bytes, UTF_8).split("\0")))
                .toList();
        boolean allowed = library.nccl.since(30)
                && (library.settings.get("NCCL_MULTI_RANK_GPU_ENABLE").equals("1")
                        || gpus.getFirst().device().name().contains("MIG"));
        Optional<String> sharing = allowed ? Optional.empty() : firstShared(all);
        group.failIfAny(sharing.map(ranks -> ranks + ", which " + library.nccl.name() + " " + library.nccl.version()
                + " refuses; start no more ranks on a host than it has GPUs visible"));
    }

    private static Optional<String> firstShared(List<String> places) {
        Map<String, Integer> owners = new HashMap<>();
        for (int rank = 0; rank < places.size(); rank++) {
            Integer owner = owners.putIfAbsent(places.get(rank), rank);
            if (owner != null) {
                return Optional.of("ranks " + owner + " and " + rank + " share the GPU "
                        + places.get(rank).split("\n", 2)[0]);
            }
        }
        return Optional.empty();
    }
}
