package collbench.core.job;

import collbench.core.backend.Job;
import collbench.core.backend.JobProvider;
import java.util.List;
import java.util.Map;

/** The job of a process that no launcher started. */
public final class SingleProcess implements Job, JobProvider.World {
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
    public Job split(int colour) {
        return this;
    }

    @Override
    public Job node() {
        return this;
    }

    @Override
    public Job job() {
        return this;
    }

    @Override
    public Map<String, String> libraries() {
        return Map.of();
    }

    @Override
    public void abort(int exitCode) {
        Runtime.getRuntime().halt(exitCode);
    }

    @Override
    public void finish() {}
}
