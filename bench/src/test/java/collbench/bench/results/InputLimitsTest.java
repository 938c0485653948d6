package collbench.bench.results;

import static collbench.bench.results.Logs.gzip;
import static collbench.bench.results.Logs.only;
import static collbench.bench.results.Logs.read;
import static collbench.bench.results.Logs.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import collbench.bench.testing.InProcess;
import collbench.bench.testing.MadeUp;
import collbench.core.result.RunResult;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where bytes come from, and how many are taken. */
class InputLimitsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"current.log", "osu.log", "nccl.json"})
    void gzipIsKnownByItsContent(String log) throws IOException {
        byte[] zipped = gzip(text(log));
        Path file = Files.write(folder.resolve("plain.txt"), zipped);

        assertThat(ResultFiles.read(file, Hints.NONE)).isEqualTo(read(text(log)));
        Files.write(file, Arrays.copyOf(zipped, zipped.length - 9));
        assertThatThrownBy(() -> ResultFiles.read(file, Hints.NONE)).hasMessage(file + ": the gzip data is cut short");
    }

    @Test
    void aPipeIsReadLikeAFile() throws IOException, InterruptedException {
        Path pipe = folder.resolve("pipe");
        Path zipped = Files.write(folder.resolve("log.gz"), gzip(text("current.log")));
        assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor())
                .isZero();
        Process writer =
                new ProcessBuilder("sh", "-c", "cat \"$0\" \"$0\" >\"$1\"", zipped.toString(), pipe.toString()).start();

        assertThat(ResultFiles.read(pipe, Hints.NONE))
                .isEqualTo(read(text("current.log").repeat(2)));
        assertThat(writer.waitFor()).isZero();
    }

    @Test
    void aDashIsStandardInput() throws IOException {
        InputStream original = System.in;
        try {
            System.setIn(new ByteArrayInputStream(gzip(text("current.log"))));

            assertThat(read(InProcess.bench("export", "--format", "json", "-")
                            .exits(0)
                            .out()))
                    .isEqualTo(read(text("current.log")));
            assertThat(InProcess.bench("export", "-").exits(2).err()).contains("standard input: it is empty");

            System.setIn(new ByteArrayInputStream(gzip(text("current.log"))));
            InProcess.bench("check", "-", "--history", folder, "--record").exits(5);
            assertThat(ResultFiles.read(new HistoryFolder(folder).files().getFirst(), Hints.NONE)
                            .getFirst()
                            .points())
                    .isEqualTo(only(text("current.log")).points());
        } finally {
            System.setIn(original);
        }
    }

    @Test
    void theSizeLimitCountsWhatGzipExpandsTo() throws IOException {
        byte[] mebibyte = gzip("x".repeat(1 << 20));
        try (InputStream in = LimitedInput.of(endless("", mebibyte))) {
            assertThatThrownBy(() -> in.transferTo(OutputStream.nullOutputStream()))
                    .hasMessage("larger than the limit of 1 GiB");
        }
    }

    /** Each input has no end, so the refusal cannot wait for one. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                            | x                | line 1 is longer than the limit of 16 MiB
            'collective,bytes,time_us\\n' | xxxxxxxxxxxxxxx, | CSV
            '{"a":'                       | [                | nesting depth (101) exceeds the maximum allowed (100
            '{"traceEvents":['            | '{"name":"x"},'  | not the output of
            """)
    void whatIsPastALimitIsRefusedAtOnce(String start, String repeated, String cause) {
        InputStream in =
                endless(start.replace("\\n", "\n"), repeated.repeat(4096).getBytes(UTF_8));

        assertThatThrownBy(() -> ResultFiles.parse(in, false)).hasMessageContaining(cause);
    }

    @Test
    void anotherToolsRecordsAreNoRunsOfRcclTests() {
        String foreign =
                "{\"name\":\"allgather\", \"ranks\":16, \"algBw\":10.0, \"busBw\":9.375, \"size\":1024, \"time\":0.1}\n";

        assertThatThrownBy(() -> read(foreign)).hasMessageStartingWith("not the output of");
        assertThat(only(text("rccl.json") + foreign).warnings())
                .containsExactly("skipped 1 JSON object of no known kind, the first on line 3");
    }

    @Test
    void skimmingKeepsAllThatAVerdictNeeds() throws IOException {
        RunResult.Builder run = MadeUp.night(0, _ -> 1);
        run.points.replaceAll(point -> MadeUp.detailed(point, 1.5, 1.25, 3));
        run.labels.put("per_rank", "{[1, 2]}");
        run.warnings.add("\"per_rank\": {[kept]}");
        Path file = MadeUp.save(run, folder.resolve("night.json"));

        for (String layout :
                List.of(Files.readString(file), Files.readString(file).replaceAll("(?<=\\.\\d{1,9}),", ",\n"))) {
            assertThat(ResultFiles.skim(Files.writeString(file, layout), Hints.NONE)
                            .getFirst())
                    .usingRecursiveComparison()
                    .ignoringFieldsMatchingRegexes("points.perRank", "points.batches.(?!meanUs).*")
                    .isEqualTo(only(layout));
        }
    }

    private static InputStream endless(String start, byte[] repeated) {
        return new InputStream() {
            private InputStream part = new ByteArrayInputStream(start.getBytes(UTF_8));

            @Override
            public int read() throws IOException {
                return part().read();
            }

            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                return part().read(buffer, offset, length);
            }

            private InputStream part() throws IOException {
                part = part.available() > 0 ? part : new ByteArrayInputStream(repeated);
                return part;
            }
        };
    }
}
