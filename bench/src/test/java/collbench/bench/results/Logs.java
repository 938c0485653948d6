package collbench.bench.results;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import collbench.core.BenchException;
import collbench.core.result.RankInfo;
import collbench.core.result.RunResult;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/** The sample logs, and ways to disfigure and read them. */
final class Logs {
    static final Path FOLDER = Path.of("src/test/resources/logs");

    private Logs() {}

    static String text(String log) {
        try {
            return Files.readString(FOLDER.resolve(log));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** One process with two GPUs on {@code host}: all_reduce at 1, 2 and 4 MiB, at that rate. */
    static String nodeLog(String host, double gbS) {
        StringBuilder log = new StringBuilder("""
                # nThread 1 nGpus 2 minBytes 1048576 maxBytes 4194304 step: 2(factor) warmup iters: 5 iters: 30 agg iters: 1 validation: 1 graph: 0
                #
                # Using devices
                #  Rank  0 Group  0 Pid     77 on %1$10s device  0 [0000:1b:00] Test GPU
                #  Rank  1 Group  0 Pid     77 on %1$10s device  1 [0000:2b:00] Test GPU
                #
                #                                                              out-of-place                       in-place
                #       size         count      type   redop    root     time   algbw   busbw  #wrong     time   algbw   busbw  #wrong
                #        (B)    (elements)                               (us)  (GB/s)  (GB/s)             (us)  (GB/s)  (GB/s)
                """.formatted(host));
        for (long bytes = 1 << 20; bytes <= 4 << 20; bytes *= 2) {
            String half = String.format(Locale.ROOT, "  %7.2f  %6.2f  %6.2f       0", bytes / gbS / 1e3, gbS, gbS);
            log.append(String.format(
                    Locale.ROOT, "%12d  %12d     float     sum      -1%s%s\n", bytes, bytes / 4, half, half));
        }
        return log + "# Out of bounds values : 0 OK\n";
    }

    static String prefixed(String prefix, String log) {
        return log.lines().map(line -> prefix + line + "\n").collect(Collectors.joining());
    }

    /** A line of each in turn. */
    static String interleaved(String one, String other) {
        List<String> first = one.lines().toList();
        List<String> second = other.lines().toList();
        return IntStream.range(0, Math.max(first.size(), second.size()))
                .boxed()
                .flatMap(line -> Stream.of(first, second)
                        .filter(log -> line < log.size())
                        .map(log -> log.get(line) + "\n"))
                .collect(Collectors.joining());
    }

    static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }

    static List<RunResult> read(String text) {
        try {
            return ResultFiles.parse(new ByteArrayInputStream(text.getBytes(UTF_8)), true);
        } catch (IOException e) {
            throw BenchException.badInput(ResultFiles.reason(e));
        }
    }

    static RunResult only(String text) {
        List<RunResult> runs = read(text);
        assertThat(runs).hasSize(1);
        return runs.getFirst();
    }

    static String collective(RunResult run) {
        return run.points().getFirst().collective();
    }

    static List<String> hosts(RunResult run) {
        return run.devices().stream().map(RankInfo::host).distinct().toList();
    }
}
