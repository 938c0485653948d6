package collbench.bench.results;

import static collbench.bench.results.Logs.gzip;
import static collbench.bench.results.Logs.interleaved;
import static collbench.bench.results.Logs.nodeLog;
import static collbench.bench.results.Logs.prefixed;
import static collbench.bench.results.Logs.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.results.trace.Traces;
import collbench.bench.results.trace.WorkloadFuzzer;
import collbench.bench.testing.Launch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs Jazzer on the readers: briefly and with a fixed seed, or for {@code -Dfuzz.seconds} with a new one. */
@Tag(Launch.SHARES_THE_MACHINE)
class FuzzIT {
    private static final Path WORK = Path.of("target/fuzz").toAbsolutePath();

    @Test
    void noInputBreaksAReader(@TempDir Path corpus) throws IOException, InterruptedException {
        writeSeeds(corpus);
        assertThat(fuzz(ReaderFuzzer.class, corpus)).contains("Instrumented collbench.bench.results.TextLog");
    }

    @Test
    void norOneOfWorkloads(@TempDir Path corpus) throws IOException, InterruptedException {
        Files.writeString(corpus.resolve("csv"), Traces.CSV);
        for (byte[] trace : Traces.all()) {
            Files.write(Files.createTempFile(corpus, "trace", ""), trace);
        }
        assertThat(fuzz(WorkloadFuzzer.class, corpus)).contains("Instrumented collbench.bench.results.trace.CollLog");
    }

    private static String fuzz(Class<?> target, Path corpus) throws IOException, InterruptedException {
        Integer seconds = Integer.getInteger("fuzz.seconds");
        Path log = Files.createDirectories(WORK).resolve(target.getSimpleName() + ".log");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Xmx512m",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + target.getName(),
                "--instrumentation_includes=collbench.bench.results.**",
                // The hooks look for injections, which no reader is open to, and make a run many times slower.
                "--custom_hook_includes=none.**",
                "--trace=cov",
                "-max_len=8192",
                "-timeout=30"));
        command.addAll(seconds == null ? List.of("-seed=1", "-runs=1000") : List.of("-max_total_time=" + seconds));
        command.add(corpus.toString());

        int exit = new ProcessBuilder(command)
                .directory(WORK.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start()
                .waitFor();

        String output = new String(Files.readAllBytes(log), UTF_8);
        assertThat(exit).as(output.replaceAll("(?m)^(#\\d|INFO).*\n", "")).isZero();
        assertThat(output).containsPattern("Done \\d+ runs");
        return output;
    }

    private static void writeSeeds(Path corpus) throws IOException {
        try (Stream<Path> logs = Files.list(Logs.FOLDER)) {
            for (Path log : logs.toList()) {
                Files.copy(log, corpus.resolve(log.getFileName()));
            }
        }
        for (String name : List.of("locate.json", "sweep.json", "sweep.log", "sweep.json.csv")) {
            Files.copy(Path.of("src/test/resources/released/0.1.0", name), corpus.resolve(name));
        }
        String log = nodeLog("alpha", 20).replace("-1  ", "-1alpha:77:78 [0] NCCL INFO Using network IB\n  ");
        Files.writeString(
                corpus.resolve("pdsh"), interleaved(prefixed("alpha: ", log), prefixed("beta: ", text("osu.log"))));
        Files.writeString(
                corpus.resolve("dshbak"),
                "----------------\nalpha\n----------------\n" + prefixed("[1,0]<stdout>:", log));
        Files.writeString(
                corpus.resolve("rccl.csv"),
                "numCycle;collective;gpus\n0;AllGather;8;4096;half;none;1;8,0;0,512;0,448;0\n");
        Files.write(corpus.resolve("gzip"), gzip(text("osu.log")));
    }
}
