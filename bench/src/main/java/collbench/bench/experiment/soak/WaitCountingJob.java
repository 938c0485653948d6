package collbench.bench.experiment.soak;

import collbench.core.backend.Job;
import java.util.List;
import java.util.function.Supplier;

/** A job that adds up the time for which a worker waits in it. The worker that others wait for has none. */
final class WaitCountingJob implements Job {
    private final Job job;
    private long waitedNs;

    WaitCountingJob(Job job) {
        this.job = job;
    }

    long waitedNs() {
        return waitedNs;
    }

    @Override
    public void barrier() {
        long startNs = System.nanoTime();
        job.barrier();
        waitedNs += System.nanoTime() - startNs;
    }

    @Override
    public void allReduce(long[] values, Fold fold) {
        long startNs = System.nanoTime();
        job.allReduce(values, fold);
        waitedNs += System.nanoTime() - startNs;
    }

    @Override
    public List<byte[]> gather(byte[] mine) {
        return waitingFor(() -> job.gather(mine));
    }

    @Override
    public byte[] broadcast(byte[] mine) {
        return waitingFor(() -> job.broadcast(mine));
    }

    @Override
    public int member() {
        return job.member();
    }

    @Override
    public int size() {
        return job.size();
    }

    @Override
    public Job split(int colour) {
        return job.split(colour);
    }

    @Override
    public Job node() {
        return job.node();
    }

    @Override
    public <T> T shareInProcess(Supplier<T> maker) {
        return job.shareInProcess(maker);
    }

    private <T> T waitingFor(Supplier<T> others) {
        long startNs = System.nanoTime();
        T value = others.get();
        waitedNs += System.nanoTime() - startNs;
        return value;
    }
}
