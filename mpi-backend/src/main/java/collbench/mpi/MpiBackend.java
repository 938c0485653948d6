package collbench.mpi;

import collbench.core.BenchException;
import collbench.core.backend.Backend;
import collbench.core.backend.BackendOptions;
import collbench.core.backend.Communicator;
import collbench.core.backend.Job;
import collbench.core.backend.Memory;
import collbench.core.backend.MemoryProvider;
import collbench.core.backend.Tuner;
import collbench.core.gpu.GpuMemory;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** MPI's own collectives, on host memory or, where the library can, on a GPU's. */
public class MpiBackend implements Backend {
    private final long largestCount;

    public MpiBackend() {
        this(Integer.MAX_VALUE);
    }

    /** @param largestCount the most elements that one call of the library may cover */
    protected MpiBackend(long largestCount) {
        this.largestCount = largestCount;
    }

    @Override
    public String label() {
        return "mpi";
    }

    @Override
    public Set<Feature> features() {
        return Set.of(Feature.SEVERAL_PROCESSES, Feature.USES_MPI);
    }

    @Override
    public List<String> memories() {
        return List.of(MemoryProvider.HOST, "cuda", "rocm");
    }

    @Override
    public List<String> transports() {
        return List.of("ucx", "ob1", "ofi");
    }

    @Override
    public Map<String, String> installed(BackendOptions options) {
        return MpiJobProvider.versions(MpiJobProvider.load(options));
    }

    @Override
    public Communicator connect(Job group, List<Memory> memories, BackendOptions options) {
        MpiJob job = (MpiJob) group;
        MpiLibrary library = job.library();
        library.obstacle().ifPresent(reason -> {
            throw BenchException.badEnvironment(reason);
        });
        String transport = library.implementation().transport();
        if (!options.transport().orElse(transport).equals(transport)) {
            throw BenchException.badEnvironment("--transport "
                    + options.transport().orElseThrow() + " was asked for, but " + library.version() + " is using "
                    + transport + "; " + library.implementation().transportAdvice());
        }
        if (!options.memory().equals(MemoryProvider.HOST)
                && !library.implementation().supports(options.memory())) {
            throw BenchException.badEnvironment("--memory " + options.memory() + " needs a GPU-aware MPI, and "
                    + library.version() + " (" + library.path() + ") has no " + options.memory() + " support");
        }
        if (memories.getFirst() instanceof GpuMemory gpu) {
            gpu.keepFreedBuffers();
        }
        return communicator(job, memories, options);
    }

    @Override
    public void beforeTuning() {
        OpenMpiTuner.beforeStart();
    }

    @Override
    public Tuner tuner(Job group, int hosts, List<Memory> memories, BackendOptions options) {
        return new OpenMpiTuner((MpiJob) group, hosts, job -> communicator(job, memories, options));
    }

    private MpiCommunicator communicator(MpiJob job, List<Memory> memories, BackendOptions options) {
        MpiBinding binding =
                options.binding().equals(BackendOptions.MPIJAVA) ? new JavaBinding(job) : new FfmBinding(job);
        return new MpiCommunicator(job, memories.getFirst(), binding, largestCount);
    }
}
