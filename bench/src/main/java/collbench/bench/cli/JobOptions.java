package collbench.bench.cli;

import collbench.bench.engine.Request;
import collbench.bench.engine.Split;
import collbench.bench.engine.watch.Timeouts;
import collbench.core.Named;
import collbench.core.backend.BackendOptions;
import collbench.core.backend.CudaBinding;
import collbench.core.backend.MemoryKind;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that starts ranks: which libraries, how many ranks, and how long to wait for them. */
final class JobOptions {
    @Option(
            names = "--backend",
            paramLabel = "NAME",
            description =
                    "auto (default), mpi, nccl, rccl or threads. auto takes the GPU's library if there is a GPU, else MPI under a launcher, else threads.")
    private String backend = "auto";

    @Option(
            names = "--memory",
            paramLabel = "KIND",
            description =
                    "host, cuda or rocm; by default the backend's natural one. As in nccl-tests, 0 or 1 means -M.")
    private List<String> memory = new ArrayList<>();

    @Option(
            names = "--transport",
            paramLabel = "NAME",
            description =
                    "Select it, and verify that it is in use: ucx, ob1 or ofi for MPI; ib, socket or ofi for NCCL and RCCL.")
    private @Nullable String transport;

    @Option(
            names = "--network",
            paramLabel = "rdma",
            description = "Exit 3 before measuring if any two ranks would use TCP, or if that cannot be told.")
    private @Nullable String network;

    @Option(
            names = "--binding",
            paramLabel = "NAME",
            description = "How MPI is called: ffm (default), or mpijava for the Open MPI Java bindings.")
    private String binding = BackendOptions.FFM;

    @Option(
            names = "--cuda-binding",
            paramLabel = "NAME",
            description =
                    "How NVIDIA's driver is called: jcuda (default where it loads), or ffm for direct calls. It implies --memory cuda.")
    private @Nullable String cudaBinding;

    @Option(
            names = "--mpi-library",
            paramLabel = "PATH",
            description = "The MPI library to load, such as libmpi.so.40; by default the launcher's own.")
    private @Nullable Path mpiLibrary;

    @Option(
            names = {"-t", "--nthreads"},
            paramLabel = "N",
            description = "Worker threads in each process (1).")
    private int threads = 1;

    @Option(
            names = {"-g", "--ngpus"},
            paramLabel = "N",
            description = "GPUs, and so ranks, for each thread. It also insists on a GPU.")
    private @Nullable Integer gpus;

    @Option(
            names = {"-T", "--timeout"},
            paramLabel = "TIME",
            description =
                    "How long the job may make no progress, such as 30s or 5m; 0 for ever. By default the longer of 120s and 20 batches.")
    private @Nullable String timeout;

    @Option(
            names = "--startup-timeout",
            paramLabel = "TIME",
            description =
                    "The same while the libraries connect. By default 300s and 1s for every 4 ranks, or -T if that is longer.")
    private @Nullable String startUpTimeout;

    @Option(
            names = {"-y", "--stream_null"},
            paramLabel = "0|1",
            converter = ReusedFlags.NullStream.class,
            description = "Use the GPU's null stream (0).")
    private int nullStream;

    @Option(
            names = {"-R", "--local_register"},
            paramLabel = "0|1|2",
            description = "Register buffers with NCCL: no (0), locally, symmetrically.")
    private int registration;

    @Option(
            names = {"-x", "--cta_policy"},
            paramLabel = "0|1|2",
            converter = ReusedFlags.CtaPolicy.class,
            description = "NCCL's CTA policy.")
    private @Nullable Integer ctaPolicy;

    @Option(
            names = {"-Y", "--memory_type"},
            paramLabel = "KIND",
            description = "ROCm's kind of memory, as in rccl-tests: coarse (default), fine, host or managed.")
    private @Nullable String memoryKind;

    @Option(
            names = {"-p", "--parallel_init"},
            paramLabel = "0|1",
            description = "Threads always set up their own ranks, so both values do the same.")
    private int parallelInit;

    @Option(names = "--label", paramLabel = "KEY=VALUE", description = "Stored in the result. Repeatable.")
    private List<String> labels = new ArrayList<>();

    /** nccl-tests spells its memory report {@code --memory 1}. */
    boolean asksForMemoryReport() {
        return memory.contains("1");
    }

    Request request(List<String> arguments) {
        return request(arguments, Split.from(System.getenv()));
    }

    Request request(List<String> arguments, Optional<Split> split) {
        Flags.isOn("-p", parallelInit);
        Flags.refuseIf(
                !List.of(BackendOptions.FFM, BackendOptions.MPIJAVA).contains(binding),
                "unknown binding '" + binding + "'; choose from ffm, mpijava");
        Flags.refuseIf(
                network != null && !network.equals("rdma"),
                "--network takes only rdma, not '" + network + "'; to select a transport, use --transport");
        Flags.refuseIf(
                network != null && "socket".equals(transport),
                "--network rdma forbids the TCP that --transport socket selects; leave one out");
        OptionalInt gpusPerThread = optional("-g", gpus, 1, 1024);
        BackendOptions options = new BackendOptions(
                memoryLabel(),
                Optional.ofNullable(transport),
                binding,
                Optional.ofNullable(mpiLibrary)
                        .map(path -> path.toAbsolutePath().toString()),
                Flags.inRange("-t", threads, 1, 1024) * gpusPerThread.orElse(1),
                Flags.isOn("-y", nullStream),
                Flags.inRange("-R", registration, 0, 2),
                optional("-x", ctaPolicy, 0, 2),
                Optional.ofNullable(memoryKind)
                        .map(name -> Named.find("memory type", name, List.of(MemoryKind.values()))),
                Optional.ofNullable(cudaBinding)
                        .map(name -> Named.find("CUDA binding", name, List.of(CudaBinding.values()))));
        return new Request(
                arguments,
                backend,
                options,
                binding,
                threads,
                gpusPerThread,
                split,
                new Timeouts(time("-T", timeout), time("--startup-timeout", startUpTimeout)),
                network != null,
                labels());
    }

    /** A run that names a CUDA binding must not measure something else on a node with no GPU. */
    private String memoryLabel() {
        String named = memory.stream().filter(word -> !word.matches("[01]")).reduce(Request.AUTO, (_, last) -> last);
        if (cudaBinding == null) {
            return named;
        }
        Flags.refuseIf(
                !List.of(Request.AUTO, "cuda").contains(named), "--cuda-binding does not go with --memory " + named);
        return "cuda";
    }

    /** Not left to picocli, which takes a quotation mark in the text for one of its own. */
    private Map<String, String> labels() {
        Map<String, String> byKey = new LinkedHashMap<>();
        for (String label : labels) {
            String[] parts = label.split("=", 2);
            Flags.refuseIf(parts.length < 2, "--label '" + label + "' must read KEY=VALUE");
            Flags.refuseIf(parts[0].isEmpty(), "--label needs a key before its =");
            byKey.put(parts[0], parts[1]);
        }
        return byKey;
    }

    private static Optional<Duration> time(String flag, @Nullable String text) {
        return Optional.ofNullable(text).map(given -> Durations.parse(flag, given, "s"));
    }

    private static OptionalInt optional(String flag, @Nullable Integer value, int lowest, int highest) {
        return value == null ? OptionalInt.empty() : OptionalInt.of(Flags.inRange(flag, value, lowest, highest));
    }
}
