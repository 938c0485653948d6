package collbench.bench.experiment.replay;

import collbench.bench.engine.measure.Sampling;
import collbench.core.result.Method;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * What the command line asks of {@code replay}.
 *
 * @param method without its sizes, which come from the workload
 * @param retestOf the start time of the run that this one measures again
 */
public record ReplayOptions(List<Path> files, Method method, Sampling sampling, Optional<String> retestOf) {}
