package collbench.bench.results;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import collbench.core.result.Point;
import collbench.core.result.RunResult;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NcclTableTest {
    private final List<String> writes = new ArrayList<>();
    private final PrintStream out = new PrintStream(
            new ByteArrayOutputStream() {
                @Override
                public synchronized void write(byte[] bytes, int offset, int length) {
                    writes.add(new String(bytes, offset, length, UTF_8));
                }
            },
            false,
            UTF_8);
    private final NcclTable table = new NcclTable(out, NcclTable.Columns.PLAIN);

    @Test
    void theTableIsThatOfNcclTestsToTheLastSpaceInAnyLocale() {
        Locale before = Locale.getDefault();
        Locale.setDefault(Locale.forLanguageTag("ar-EG"));
        try {
            Point outOfPlace = Samples.point("all_reduce", 8, false, 12.48, 2, 0L);
            Point inPlace = Samples.point("all_reduce", 8, true, 123456.7, 1234.56, null);
            table.header(Samples.run().build(), "all_reduce", "library");
            table.row(outOfPlace, inPlace);
            table.footer(List.of(outOfPlace, inPlace), OptionalDouble.empty());
        } finally {
            Locale.setDefault(before);
        }

        assertThat(printed()).isEqualTo("""
                # collbench version 0.1.0 backend=nccl memory=cuda transport=ib algorithm=library
                # Collective test starting: all_reduce_perf
                # nThread 1 nGpus 1 minBytes 8 maxBytes 16 step: 2(factor) warmup iters: 1 iters: 20 agg iters: 1 validation: 1 graph: 0 unalign: 0
                #
                # Using devices
                #  Rank  0 Group  0 Pid   4242 on      node1 device  0 [0000:1b:00] NVIDIA H100
                #  Rank  1 Group  0 Pid   4243 on      node1 device  1 [0000:43:00] NVIDIA H100
                #
                #                                                              out-of-place                       in-place         \s
                #       size         count      type   redop    root     time   algbw   busbw  #wrong     time   algbw   busbw  #wrong\s
                #        (B)    (elements)                               (us)  (GB/s)  (GB/s)             (us)  (GB/s)  (GB/s)        \s
                           8             2     float     sum      -1    12.48    1.00    2.00       0   123457  617.28  1234.6    N/A
                # Out of bounds values : 0 OK
                # Avg bus bandwidth    : 618.28\s
                #
                # Collective test concluded: all_reduce_perf
                #

                """);
        assertThat(writes).allMatch(write -> write.indexOf('\n') == write.length() - 1, "is one whole line");
    }

    @Test
    void theFooterCountsFailedChecksAndAllowsATenthUnderTheMinimum() {
        List<Point> points =
                List.of(Samples.point("reduce", 8, false, 1, 90, 500L), Samples.point("reduce", 8, true, 1, 90, 0L));
        table.footer(points, OptionalDouble.of(100));
        table.footer(points, OptionalDouble.of(101));

        assertThat(printed())
                .containsSubsequence(
                        "# Out of bounds values : 1 FAILED\n",
                        "# Avg bus bandwidth    : 90 OK\n",
                        "# Avg bus bandwidth    : 90 FAILED\n");
    }

    @Test
    void optionalColumnsStandUnderTheirHeadings() {
        RunResult.Builder run = Samples.run("all_reduce");
        run.method = Samples.method(true);
        NcclTable wide = new NcclTable(out, new NcclTable.Columns(true, true, 2, Placements.BOTH, false));
        wide.header(run.build(), "all_reduce", "ring");
        wide.row(run.points.get(0), run.points.get(1));

        assertThat(printed())
                .contains("# Algorithm: ring")
                .contains("  root  cputime   algbw   busbw  #wrong    i_min    i_max    i_p99    i_cv%  cputime ")
                .contains("    -1    12.50    1.00    2.00       0     9.00    20.00    14.00     5.00    10.00 ")
                .contains("i_cv%           timestamp\n")
                .containsPattern(" 5.00  \\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d\n");
    }

    @Test
    void tailsLeaveOutWhatTheSamplesCannotSupport() {
        table.tails(Samples.run("all_reduce").points);

        assertThat(writes).allMatch(line -> line.startsWith("#"));
        assertThat(printed().replaceAll(" +", " "))
                .contains("# 16 float sum -1 100 11.00 14.00 N/A 20.00 100 11.00 14.00 N/A 20.00\n");
    }

    @ParameterizedTest
    @CsvSource({
        "0.125, 6, 0.12",
        "2.675, 6, 2.67",
        "999.996, 6, 1000.0",
        "772503.9, 6, 772504",
        "1163443.3, 6, 1e+06",
        "9999999.6, 7, 1.0e+07",
        "12345678, 7, 1.2e+07"
    })
    void columnsAreRoundedAsCDoes(double value, int width, String expected) {
        assertThat(CFormat.fitting(value, width)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "0, 0",
        "100, 100",
        "123.456789, 123.457",
        "0.0001, 0.0001",
        "0.00001234, 1.234e-05",
        "999999.5, 1e+06",
        "33554432, 3.35544e+07"
    })
    void theAverageIsWrittenAsCDoes(double value, String expected) {
        assertThat(CFormat.general(value)).isEqualTo(expected);
    }

    private String printed() {
        return String.join("", writes);
    }
}
