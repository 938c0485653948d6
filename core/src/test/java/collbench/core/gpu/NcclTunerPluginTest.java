package collbench.core.gpu;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.abort;

import collbench.core.BenchException;
import collbench.core.backend.Tuner.Rule;
import collbench.core.backend.Tuner.RulesFile;
import collbench.core.backend.Tuner.Target;
import collbench.core.collective.Collectives;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The plugin in a C program that calls it as NCCL does. An answer is the algorithm, the protocol and the channels. */
class NcclTunerPluginTest {
    private static final String UNCHANGED = "-1 -1 0\n";
    private static final String RULE = "allreduce,1024,4096,tree,simple,4,2,16";
    private static final int ALL_REDUCE = 4;

    @TempDir
    static Path folder;

    private static NcclTunerPlugin plugin;

    @BeforeAll
    static void build() throws IOException {
        try {
            plugin = NcclTunerPlugin.load();
        } catch (BenchException noCompiler) {
            abort(noCompiler.getMessage());
        }
        plugin.copyTo(folder.resolve("plugin.so"));
        run(new ProcessBuilder("cc", "-o", folder + "/call", "src/test/c/call_tuner.c", "-pthread", "-ldl"));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6})
    void everyInterfaceFollowsTheRulesAsFarAsIsSafe(int version) throws IOException {
        Path rules = file(RULE + "\nallreduce,0,-1,ring,ll128,-1,-1,-1\nallreduce,0,-1,ring,ll,-1,-1,-1\n");

        assertThat(call(rules, version, 16, 2, ALL_REDUCE, 2048))
                .isEqualTo(version == 1 ? "1 0 0\n" : version == 2 ? "0 2 0\n" : "0 2 4\n");
        assertThat(call(rules, version, 16, 2, ALL_REDUCE, 1L << 40)).isEqualTo(version < 3 ? "1 0 0\n" : "1 1 0\n");
        assertThat(call(file(""), version, 16, 2, ALL_REDUCE, 2048)).isEqualTo(UNCHANGED);
    }

    @ParameterizedTest
    @CsvSource({
        "16,2,4,1024,true", "16,2,4,4096,true", "16,2,4,1023,false", "16,2,4,4097,false",
        "8,2,4,2048,false", "16,4,4,2048,false", "16,2,2,2048,false", "16,2,8,2048,false"
    })
    void aRuleHoldsForItsOwnCallsAlone(int ranks, int nodes, int collective, long bytes, boolean holds)
            throws IOException {
        assertThat(call(file(RULE), 5, ranks, nodes, collective, bytes)).isEqualTo(holds ? "0 2 4\n" : UNCHANGED);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            allreduce,0,-1,tree,ll128,4,-1,-1                  | -1 -1 0
            allreduce,0,-1,nvls_tree,simple,4,-1,-1            | -1 -1 0
            allreduce,0,-1,collnet_chain,simple,40,-1,-1       | 3 2 0
            allreduce,0,18446744073709551615,ring,ll,999,-1,-1 | 1 0 127
            allreduce,0,-1,ring,ll,0,-1,-1,1,0                 | 1 0 0
            allreduce,0,-1,ring,ll,2,-1,-1,2                   | -1 -1 0
            allreduce,0,-1,ring,ll,2,-1,-1,-1,1                | -1 -1 0
            """)
    void itAsksForNothingThatTheLibraryCannotDo(String rule, String answer) throws IOException {
        assertThat(call(file(rule), 5, 16, 2, ALL_REDUCE, 2048)).isEqualTo(answer + "\n");
    }

    /** NCCL 2.29 takes them for grouped broadcasts too, also if it has fewer. */
    @Test
    void anAllgatherKeepsTheLibrarysChannels() throws IOException {
        assertThat(call(file("allgather,0,-1,ring,ll,32,-1,-1"), 5, 16, 2, 2, 2048))
                .isEqualTo("1 0 0\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\uFEFF# made by hand\r\n\r\n" + RULE + "\r\n",
                "# one\r" + RULE + "\r",
                "collective_type,min_bytes,max_bytes,algorithm,protocol,channels,nNodes,nRanks\n" + RULE
                        + ",,,\n,,,,\n",
                " \"AllReduce\", 1024 ,4096,\"TREE\",Simple,4,2,16\t# the best"
            })
    void aFileAsEditorsAndSpreadsheetsSaveItMeansTheSame(String text) throws IOException {
        assertThat(call(file(text), 5, 16, 2, ALL_REDUCE, 2048)).isEqualTo("0 2 4\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            alltoall,0,1,ring,ll,1,1,1          | line 2 has 'alltoall' for collective
            allreduce,0,1M,ring,ll,1,1,1        | line 2 has '1m' for maxBytes
            allreduce,0,1,rign,ll,1,1,1         | line 2 has 'rign' for algorithm
            allreduce,0,1,ring,ll,-2,1,1        | line 2 has '-2' for channels
            allreduce,0,1,ring,ll,1,1           | line 2 lacks nRanks
            allreduce,9,1,ring,ll,1,1,1         | line 2 has maxBytes below minBytes
            allreduce,0,1,ring,ll,1,1,1,1,1,1   | line 2 has more than 10 fields
            allreduce;0;1;ring;ll;1;1;1         | separate the fields with commas
            """)
    void oneBadLineGivesOneWarningAndNoRules(String line, String cause) throws IOException {
        warnsOnce(file(RULE + "\n" + line), cause);
        assertThatThrownBy(() -> plugin.parse(RULE + "\n" + line)).hasMessageContaining(cause);
    }

    @Test
    void soDoesAFileThatCannotBeRead() throws IOException {
        warnsOnce(folder.resolve("absent"), "No such file");
        warnsOnce(folder, "Is a directory");
        warnsOnce(Path.of(""), "NCCL_TUNER_CONFIG_FILE: it is not set");
        warnsOnce(file("#".repeat(2 << 20)), "larger than 1 MiB");
        warnsOnce(Files.writeString(folder.resolve("wide"), RULE, UTF_16), "save it as UTF-8");
    }

    @Test
    void damagedTextIsReadOrRefusedByItsLine() {
        Random random = new Random(1);
        for (int trial = 0; trial < 2000; trial++) {
            StringBuilder text = new StringBuilder((RULE + "\n").repeat(3));
            for (int edit = 0; edit < 3; edit++) {
                int at = random.nextInt(text.length());
                text.replace(
                        at,
                        at + random.nextInt(3),
                        List.of(",", "\n", "#", "\"", "-", "9", "").get(random.nextInt(7)));
            }
            try {
                assertThat(plugin.parse(text.toString()).lines()).hasSizeLessThan(4);
            } catch (BenchException refusal) {
                assertThat(refusal).hasMessageStartingWith("line ");
            }
        }
    }

    @Test
    void whatTuneWritesIsReadBackAndFollowed() throws IOException {
        NcclRulesFile csv = new NcclRulesFile(16, 2);
        List<Rule> rules = List.of(
                rule("all_reduce", 0, 99, "tree", "ll", -1),
                rule("reduce_scatter", 100, Long.MAX_VALUE, "ring", "simple", 32));
        String text = csv.write(List.of("two\nlines"), rules);

        assertThat(csv.read(plugin.parse(text).lines())).isEqualTo(new RulesFile(rules, List.of()));
        assertThat(call(file(text), 5, 16, 2, 3, 1L << 40)).isEqualTo("1 2 32\n");
        assertThat(new NcclRulesFile(8, 2).read(plugin.parse(text).lines()))
                .isEqualTo(new RulesFile(List.of(), List.of("all_reduce on 16 ranks", "reduce_scatter on 16 ranks")));
    }

    @Test
    void aLaterLineHoldsWhereNoEarlierOneDoes() {
        String text = RULE + "\nallreduce,2000,3000,ring,ll,1,-1,-1\nallreduce,-1,-1,ring,ll,0,-1,-1";

        assertThat(new NcclRulesFile(16, 2).read(plugin.parse(text).lines()).rules())
                .containsExactly(
                        rule("all_reduce", 0, 1023, "ring", "ll", -1),
                        rule("all_reduce", 1024, 4096, "tree", "simple", 4),
                        rule("all_reduce", 4097, Long.MAX_VALUE, "ring", "ll", -1));
    }

    private static Rule rule(String collective, long from, long to, String algorithm, String protocol, int channels) {
        return new Rule(
                new Target(collective, Collectives.named(collective)),
                from,
                to,
                new NcclRulesFile.Candidate(algorithm, protocol, channels));
    }

    private static void warnsOnce(Path rules, String cause) throws IOException {
        assertThat(call(rules, 5, 16, 2, ALL_REDUCE, 2048))
                .startsWith("collbench tuner: warning: ")
                .contains(rules.toString(), cause)
                .endsWith("\n" + UNCHANGED)
                .hasLineCount(2);
    }

    private static Path file(String text) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "rules", ".csv"), text);
    }

    private static String call(Path rules, int version, int ranks, int nodes, int collective, long bytes)
            throws IOException {
        ProcessBuilder program = new ProcessBuilder(
                folder + "/call",
                folder + "/plugin.so",
                "" + version,
                "" + ranks,
                "" + nodes,
                "" + collective,
                "" + bytes);
        program.environment().put("NCCL_TUNER_CONFIG_FILE", rules.toString());
        return run(program);
    }

    private static String run(ProcessBuilder program) throws IOException {
        Process process = program.redirectErrorStream(true).start();
        String output = process.inputReader().readAllAsString();
        assertThat(process.onExit().join().exitValue()).as(output).isZero();
        return output;
    }
}
