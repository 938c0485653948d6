package collbench.core.collective;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import collbench.core.data.DataType;
import collbench.core.data.ReduceOp;
import collbench.core.data.TestData;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Worked by hand for 4 ranks, a count of 12 floats, and rank 1 as the root. */
class BufferLayoutTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            # name,         send, receive, in place on rank 2: send address, receive address
            all_reduce,     12, 12, 5000, 5000
            broadcast,      12, 12, 5000, 5000
            reduce,         12, 12, 5000, 5000
            sendrecv,       12, 12, 5000, 5000
            all_gather,     12, 48, 5096, 5000
            gather,         12, 48, 5096, 5000
            hypercube,      12, 48, 5096, 5000
            reduce_scatter, 48, 12, 5000, 5096
            scatter,        48, 12, 5000, 5096
            alltoall,       48, 48, 5000, 5000
            alltoallv,      48, 48, 5000, 5000
            """)
    void countsAndAddresses(String name, long sendCount, long receiveCount, long sendAddress, long receiveAddress) {
        Workload work = work(name);
        Workload inPlace = work.withInPlace(true);

        assertThat(work.sendCount()).isEqualTo(sendCount);
        assertThat(work.receiveCount()).isEqualTo(receiveCount);
        assertThat(Call.on(work, 2, 1000, 5000, 1)).isEqualTo(new Call(work, 2, 1000, 5000, 1));
        assertThat(Call.on(inPlace, 2, 1000, 5000, 1)).isEqualTo(new Call(inPlace, 2, sendAddress, receiveAddress, 1));
    }

    /** {@code 12-24=r1@0} says that elements 12 up to 24 come from rank 1's input, from its element 0 on. */
    @ParameterizedTest
    @CsvSource(textBlock = """
            all_reduce,     2, 0-12=reduced@0
            reduce,         1, 0-12=reduced@0
            reduce,         2, ''
            reduce_scatter, 2, 0-12=reduced@24
            broadcast,      2, 0-12=r1@0
            scatter,        2, 0-12=r1@24
            sendrecv,       0, 0-12=r3@0
            sendrecv,       3, 0-12=r2@0
            all_gather,     2, 0-12=r0@0 12-24=r1@0 24-36=r2@0 36-48=r3@0
            hypercube,      2, 0-12=r0@0 12-24=r1@0 24-36=r2@0 36-48=r3@0
            gather,         1, 0-12=r0@0 12-24=r1@0 24-36=r2@0 36-48=r3@0
            gather,         2, ''
            alltoall,       2, 0-12=r0@24 12-24=r1@24 24-36=r2@24 36-48=r3@24
            alltoallv,      2, 0-16=r0@8 16-24=r1@24 24-24=r2@40 24-48=r3@24
            """)
    void whatARankMustEndWith(String name, int rank, String stretches) {
        Workload work = work(name);

        assertThat(work.collective().expected(work, rank).stream()
                        .map(BufferLayoutTest::describe)
                        .collect(joining(" ")))
                .isEqualTo(stretches);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            # name,         ranks with an input, rooted, reduces, checked in place, redop
            all_reduce,     0123, false, true,  true,  max
            reduce,         0123, true,  true,  true,  max
            reduce_scatter, 0123, false, true,  true,  max
            broadcast,      1,    true,  false, true,  none
            scatter,        1,    true,  false, true,  none
            gather,         0123, true,  false, true,  none
            all_gather,     0123, false, false, true,  none
            hypercube,      0123, false, false, true,  ''
            alltoall,       0123, false, false, false, none
            alltoallv,      0123, false, false, false, none
            sendrecv,       0123, false, false, false, max
            """)
    void whatIsFilledAndChecked(
            String name, String inputs, boolean rooted, boolean reduces, boolean checkedInPlace, String redop) {
        Workload work = work(name);
        Collective collective = work.collective();

        assertThat(IntStream.range(0, 4)
                        .filter(rank -> collective.hasInput(work, rank))
                        .mapToObj(Integer::toString)
                        .collect(joining()))
                .isEqualTo(inputs);
        assertThat(collective.rooted()).isEqualTo(rooted);
        assertThat(collective.reduces()).isEqualTo(reduces);
        assertThat(collective.checkedInPlace()).isEqualTo(checkedInPlace);
        assertThat(collective.opLabel(ReduceOp.MAX)).isEqualTo(redop);
    }

    @Test
    void onlyTheRootsCallIsTheRoot() {
        assertThat(IntStream.range(0, 4)
                        .filter(rank -> Call.on(work("reduce"), rank, 0, 0, 1).isRoot()))
                .containsExactly(1);
    }

    @Test
    void anAllToAllVShareIsCutToSixteenBytesAndALoneRankKeepsAll() {
        Workload work = work("alltoallv").withCount(20);
        Workload alone = new Workload(new AllToAllV(), DataType.FLOAT, ReduceOp.SUM, 0, 20, 1, false);

        assertThat(IntStream.range(0, 4).mapToLong(to -> AllToAllV.share(work, 1, to)))
                .containsExactly(40L, 0L, 12L, 24L);
        assertThat(alone.sendCount()).isEqualTo(20);
    }

    private static String describe(Expected stretch) {
        String source = stretch.source() == TestData.REDUCED ? "reduced" : "r" + stretch.source();
        return stretch.offset() + "-" + (stretch.offset() + stretch.count()) + "=" + source + "@"
                + stretch.sourceOffset();
    }

    private static Workload work(String name) {
        return new Workload(Collectives.named(name), DataType.FLOAT, ReduceOp.SUM, 1, 12, 4, false);
    }
}
