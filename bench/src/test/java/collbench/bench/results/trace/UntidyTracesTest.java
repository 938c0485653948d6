package collbench.bench.results.trace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import collbench.bench.results.ResultJson;
import collbench.bench.results.trace.JobWorkload.Row;
import collbench.core.BenchException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import net.razorvine.pickle.Pickler;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Traces as a job leaves them: cut short, copied, and among other files. */
class UntidyTracesTest {
    @TempDir
    Path folder;

    @Test
    void aCopyOfALogIsSkipped() throws IOException {
        // The first message and a later one begin within the program's own lines.
        String log = "loading" + Traces.log().replaceFirst("node:100.*AllGather", "step1$0");

        JobWorkload workload =
                read(bytes(log), DryRunTest.gzip(bytes(log)), bytes(log.replace("\n", "\r\n")), bytes(Traces.log(2)));

        assertThat(WorkloadCsv.text(workload)).isEqualTo(Traces.CSV);
        assertThat(workload.warnings())
                .hasSize(3)
                .allMatch(warning -> warning.endsWith("skipped as a copy of what is in a"));
    }

    @Test
    void aCopyThatIsCutAnywhereAddsNothingInEitherOrder() throws IOException {
        byte[] log = bytes(Traces.log());
        for (int length = 0; length < log.length; length += 7) {
            byte[] cut = Arrays.copyOf(log, length);

            assertThat(WorkloadCsv.text(read(cut, log))).as("%d bytes", length).isEqualTo(Traces.CSV);
            assertThat(WorkloadCsv.text(read(log, cut))).as("%d bytes", length).isEqualTo(Traces.CSV);
        }
    }

    @Test
    void thePartsOfARotatedLogAddUp() throws IOException {
        String log = Traces.log();
        for (int end = log.indexOf('\n'); end >= 0; end = log.indexOf('\n', end + 1)) {
            assertThat(WorkloadCsv.text(read(bytes(log.substring(0, end + 1)), bytes(log.substring(end + 1)))))
                    .isEqualTo(Traces.CSV);
        }
    }

    @Test
    void equalCsvFilesAddUpWithAWarning() throws IOException {
        JobWorkload workload = read(bytes(Traces.CSV), bytes(Traces.CSV));

        assertThat(workload.rows()).extracting(Row::calls).containsExactly(4L, 2L);
        assertThat(workload.warnings()).containsExactly("b: it has the same rows as a, and both count");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPickleGivesWhatItHoldsWhereverItIsCut(boolean groupsFirst) throws IOException {
        Map<String, Object> dump = new LinkedHashMap<>();
        if (groupsFirst) {
            dump.put("pg_config", "");
        }
        dump.putAll(Traces.flight());
        byte[] pickle = new Pickler().dumps(dump);
        long bytes = 0;
        for (int length = 2; length < pickle.length; length++) {
            JobWorkload workload;
            try {
                workload = read(Arrays.copyOf(pickle, length));
            } catch (BenchException noCallYet) {
                assertThat(bytes).as("%d bytes", length).isZero();
                assertThat(noCallYet).hasMessageContaining("(it is cut short)");
                continue;
            }
            assertThat(workload.warnings()).containsExactly("a: " + TraceFile.CUT_SHORT);
            assertThat(workload.totalBytes()).as("%d bytes", length).isGreaterThanOrEqualTo(bytes);
            bytes = workload.totalBytes();
        }
        assertThat(bytes).isEqualTo(read(pickle).totalBytes());
    }

    @Test
    void aDumpThatHasLostItsGroupsSaysWhatItAssumes() throws IOException {
        JobWorkload workload = withoutGroups(
                Traces.entry("nccl:all_reduce", "0", 8, 8, "Float"),
                Traces.entry("nccl:recv 0<-3", "0", 8, 8, "Float"),
                Traces.entry("nccl:_all_gather_base", "tp", 8, 16, "Float"),
                Traces.entry("nccl:_all_gather_base", "dp", 8, 16, "Float"));

        assertThat(workload.leastRanks()).isEqualTo(4);
        assertThat(String.join("\n", workload.assumptions()))
                .contains("as many ranks as the replay", "show 4 or more", "the groups 'tp', 'dp' have the same ranks");
    }

    @Test
    void orTakesTheJobsSizeFromAGatherOnAllRanks() throws IOException {
        Map<String, Object> gather = Traces.entry("nccl:_all_gather_base", "0", 8, 32, "Float");
        gather.put("process_group", List.of("0", "default_pg"));

        assertThat(withoutGroups(gather).ranks()).isEqualTo(4);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "# Notes\n| Collective | Group size | bytes |\n|---|---|---|\n| all_reduce | 2 | 8 |\n",
                "collective,bytes,time_us\nall_reduce,8,1\n",
                "{\"loss\": oops, \"step\": 1}\n"
            })
    void aStrayFileIsSkippedWithAWarning(String stray) throws IOException {
        for (String good : List.of(Traces.log(), Traces.CSV)) {
            JobWorkload workload = read(bytes(stray), bytes(good));

            assertThat(WorkloadCsv.text(workload)).isEqualTo(Traces.CSV);
            assertThat(workload.warnings()).singleElement().asString().startsWith("skipped a: ");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "collective,typ,bytes,calls\n",
                "reduce,int8,1,1\n",
                "collective,type,bytes,calls\nreduce,int8,x,1\n"
            })
    void aBadWorkloadIsAStrayOnlyBesideATrace(String bad) throws IOException {
        assertThat(read(bytes(bad), bytes(Traces.log())).warnings())
                .singleElement()
                .asString()
                .startsWith("skipped a: ");
        assertThatThrownBy(() -> read(bytes(bad), bytes(Traces.CSV))).hasMessageStartingWith("a: ");
    }

    @Test
    void aSubfolderIsNamedAsSkipped() throws IOException {
        Files.writeString(folder.resolve("nccl.log"), Traces.log());
        Path inner = Files.createDirectory(folder.resolve("older"));

        assertThat(WorkloadFiles.read(List.of(folder)).warnings()).containsExactly("skipped the subfolder " + inner);
    }

    private static JobWorkload withoutGroups(Object... entries) throws IOException {
        byte[] json = ResultJson.mapper().writeValueAsBytes(Map.of("entries", List.of(entries)));
        return read(Arrays.copyOf(json, json.length - 1));
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    /** The files are called a, b and so on. */
    private static JobWorkload read(byte[]... files) throws IOException {
        WorkloadReader reader = new WorkloadReader();
        for (int i = 0; i < files.length; i++) {
            reader.read(Character.toString('a' + i), new ByteArrayInputStream(files[i]));
        }
        return reader.finish();
    }
}
