package collbench.bench.results;

import collbench.core.result.Method;
import collbench.core.result.RunResult;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** nccl-tests' account of its own flags. What it does not print, such as {@code -a}, is taken to be its default. */
final class NcclParameters {
    private static final Pattern PAIR = Pattern.compile("([A-Za-z][A-Za-z ]*+):? ?(\\d{1,18})(?:\\((\\w+)\\))?");
    private static final int MEAN_OVER_RANKS = 1;

    private NcclParameters() {}

    /** Reads {@code nThread 1 nGpus 8 … warmup iters: 5}, also as rccl-tests once spelt it: {@code warmupIters: 5}. */
    static Method fromText(String line) {
        Map<String, Long> values = new HashMap<>();
        PAIR.matcher(line)
                .results()
                .forEach(pair -> values.put(
                        (pair.group(1) + Objects.toString(pair.group(3), ""))
                                .replace(" ", "")
                                .toLowerCase(Locale.ROOT),
                        Long.valueOf(pair.group(2))));
        return new Method(
                values.getOrDefault("nthread", 1L).intValue(),
                values.getOrDefault("ngpus", 1L).intValue(),
                values.getOrDefault("minbytes", 0L),
                values.getOrDefault("maxbytes", 0L),
                values.getOrDefault("stepbytes", 0L),
                values.getOrDefault("stepfactor", 1L).intValue(),
                values.getOrDefault("warmupiters", 0L).intValue(),
                values.getOrDefault("iters", 20L).intValue(),
                values.getOrDefault("aggiters", 1L).intValue(),
                values.getOrDefault("validation", 0L).intValue(),
                values.getOrDefault("graph", 0L).intValue(),
                0,
                MEAN_OVER_RANKS,
                values.getOrDefault("unalign", 0L).intValue(),
                false,
                false);
    }

    static Method fromJson(JsonNode config) {
        return new Method(
                config.path("nthreads").asInt(1),
                config.path("ngpus").asInt(1),
                config.path("minimum_bytes").asLong(),
                config.path("maximum_bytes").asLong(),
                config.path("step_bytes").asLong(),
                config.path("step_factor").asInt(1),
                config.path("warmup_iters").asInt(),
                config.path("iterations").asInt(20),
                config.path("aggregated_iterations").asInt(1),
                config.path("validation").asInt(),
                config.path("graph").asInt(),
                config.path("blocking_collectives").asBoolean() ? 1 : 0,
                MEAN_OVER_RANKS,
                0,
                false,
                false,
                config.path("rotating_tensor").asBoolean(),
                config.path("cache_flush").asInt());
    }

    /** The value of {@code -z} that a "Blocking Enabled" line describes. */
    static int blockingMode(String line) {
        if (line.contains("outer") || line.contains("untimed")) {
            return 3;
        }
        return line.contains("barrier") && !line.contains("no barrier") ? 1 : 2;
    }

    /** Adds what a later line says: {@code blocking}, {@code cputime}, {@code rotating}, {@code flush}, or {@code iters}, where 0 is adaptive. */
    static void revise(RunResult.Builder run, String parameter, int value) {
        Method old = run.method;
        if (old != null) {
            run.method = new Method(
                    old.threads(),
                    old.gpusPerThread(),
                    old.minBytes(),
                    old.maxBytes(),
                    old.stepBytes(),
                    old.stepFactor(),
                    old.warmupIterations(),
                    parameter.equals("iters") ? null : old.iterations(),
                    old.aggregatedIterations(),
                    old.checkRounds(),
                    old.graphLaunches(),
                    parameter.equals("blocking") ? value : old.blocking(),
                    old.average(),
                    old.unalignElements(),
                    parameter.equals("cputime") || old.cpuTime(),
                    old.oneBuffer(),
                    parameter.equals("rotating") || old.rotatingTensor(),
                    parameter.equals("flush") ? value : old.cacheFlushInterval());
        }
    }
}
