package collbench.bench.engine.watch;

import collbench.core.backend.Job;
import collbench.core.backend.NativeCall;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** A job that marks the time spent in it as waiting for others. */
public record WatchedJob(Job job, Progress progress) implements Job {
    @Override
    public int member() {
        return job.member();
    }

    @Override
    public int size() {
        return job.size();
    }

    @Override
    public void barrier() {
        progress.beginWaiting();
        job.barrier();
        progress.endWaiting();
    }

    @Override
    public Optional<NativeCall> nativeBarrier() {
        return job.nativeBarrier();
    }

    @Override
    public void allReduce(long[] values, Fold fold) {
        progress.beginWaiting();
        job.allReduce(values, fold);
        progress.endWaiting();
    }

    @Override
    public List<byte[]> gather(byte[] mine) {
        return progress.waitingFor(() -> job.gather(mine));
    }

    @Override
    public byte[] broadcast(byte[] mine) {
        return progress.waitingFor(() -> job.broadcast(mine));
    }

    @Override
    public Job split(int colour) {
        return new WatchedJob(progress.waitingFor(() -> job.split(colour)), progress);
    }

    @Override
    public Job node() {
        return new WatchedJob(progress.waitingFor(job::node), progress);
    }

    @Override
    public <T> T shareInProcess(Supplier<T> maker) {
        return progress.waitingFor(() -> job.shareInProcess(maker));
    }

    @Override
    public void free() {
        progress.beginWaiting();
        job.free();
        progress.endWaiting();
    }
}
