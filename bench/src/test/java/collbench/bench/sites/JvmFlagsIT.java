package collbench.bench.sites;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import collbench.bench.testing.Launch;
import collbench.bench.testing.Outcome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Without these flags a sweep still runs, and its times are wrong. So the measuring JVM itself is asked for them. */
class JvmFlagsIT {
    private static final Pattern FLAG = Pattern.compile("(?m)^ *\\w+ (\\w+) += (.*?) *\\{");

    @Test
    void theyHoldFromTheJar() {
        assertInForce(sweep());
    }

    @Test
    void theyHoldWhenTheSystemsOlderJavaStartsTheJar() {
        assumeTrue(Files.exists(Path.of("/usr/bin/java")), "the system has no Java of its own");

        assertInForce(sweep().java("/usr/bin/java").env("JAVA_HOME", System.getProperty("java.home")));
    }

    @Test
    void theyHoldFromTheTarball() {
        assertInForce(sweep().program(Installation.TOP.resolve("bin/collbench")));
    }

    private static Launch sweep() {
        return Launch.bench("all_reduce --backend threads -b 8 -e 8 -n 1 --tail-samples 0")
                .env("JAVA_TOOL_OPTIONS", "-XX:+PrintFlagsFinal");
    }

    private static void assertInForce(Launch launch) {
        Outcome outcome = launch.run().exits(0);
        // Each JVM on the way prints its flags as it starts, so the last one is the one that prints the table.
        String last = outcome.out().substring(outcome.out().lastIndexOf("[Global flags]"));
        Map<String, String> flags = FLAG.matcher(last)
                .results()
                .collect(Collectors.toMap(flag -> flag.group(1), flag -> flag.group(2), (_, later) -> later));

        assertThat(last).contains("# Collective test concluded");
        assertThat(flags)
                .containsAllEntriesOf(Map.of(
                        "UseSerialGC", "true",
                        "UsePerfData", "false",
                        "InitialHeapSize", "50331648",
                        "BackgroundCompilation", "false",
                        "CICompilerCount", "2",
                        "UseDynamicNumberOfCompilerThreads", "false",
                        "UseSystemMemoryBarrier", "true",
                        "CompileThresholdScaling", "10.000000",
                        "ProfileMaturityPercentage", "0",
                        "TieredStopAtLevel", "4"));
        assertThat(last.replaceAll("\\s+", " "))
                .contains(
                        "dontinline,collbench.bench.engine.timing.PassBenchmark::*",
                        "dontinline,collbench.bench.engine.timing.BatchPass::*",
                        "dontinline,collbench.bench.engine.timing.TailPass::*",
                        "CompileThresholdScaling,collbench.core.*::*,0.005",
                        "CompileThresholdScaling,collbench.mpi.*::*,0.005",
                        "CompileThresholdScaling,collbench.cuda.*::*,0.005",
                        "CompileThresholdScaling,collbench.rocm.*::*,0.005",
                        "CompileThresholdScaling,collbench.bench.engine.timing.*::*,0.005",
                        "CompileThresholdScaling,collbench.bench.engine.watch.Progress::*,0.005",
                        "CompileThresholdScaling,collbench.bench.engine.watch.WatchedJob::*,0.005",
                        "CompileThresholdScaling,jdk.internal.reflect.Direct*::*,0.005",
                        "CompileThresholdScaling,mpi.*::*,0.005",
                        "CompileThresholdScaling,jcuda.*::*,0.005",
                        "CompileThresholdScaling,collbench.core.data.*::*,1.0");
    }
}
