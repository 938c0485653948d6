package collbench.bench.results;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import collbench.core.result.Method;
import collbench.core.result.Point;
import collbench.core.result.RankInfo;
import collbench.core.result.RunResult;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class RcclReportTest {
    private static final List<Point> ONE_ROW =
            List.of(point("reduce_scatter", 16, false, 0L), point("reduce_scatter", 16, true, null));

    @Test
    void csvCountsProcessesAsRanksAndQuotesText() throws IOException {
        assertThat(written(true, ONE_ROW)).isEqualTo("""
                numCycle,collective,nodes,ranks,ranksPerNode,gpusPerRank,size,type,redop,inplace,time,algbw,busbw,#wrong
                0,"ReduceScatter",2,4,2,2,16,"fp8_e4m3","sum",0,12.500000,2.000000,1.750000,"0"
                0,"ReduceScatter",2,4,2,2,16,"fp8_e4m3","sum",1,12.500000,2.000000,1.750000,"N/A"
                """);
    }

    @Test
    void jsonIsAnArrayWithARecordOnEachLine() throws IOException {
        assertThat(written(false, ONE_ROW)).isEqualTo("""
                [
                {"numCycle":0, "name":"ReduceScatter", "nodes":2, "ranks":4, "ranksPerNode":2, "gpusPerRank":2, "size":16, \
                "type":"fp8_e4m3", "redop":"sum", "inPlace":0, "time":12.500000, "algBw":2.000000, "busBw":1.750000, "wrong":"0"},
                {"numCycle":0, "name":"ReduceScatter", "nodes":2, "ranks":4, "ranksPerNode":2, "gpusPerRank":2, "size":16, \
                "type":"fp8_e4m3", "redop":"sum", "inPlace":1, "time":12.500000, "algBw":2.000000, "busBw":1.750000, "wrong":"N/A"}
                ]
                """);
    }

    @Test
    void cyclesAreCountedEvenWhereAllSizesRoundToNothing() throws IOException {
        Point empty = point("alltoall", 0, true, null);
        List<Point> points = List.of(empty, empty, empty, empty, point("sendrecv", 8, true, null));

        assertThat(written(true, points).lines().skip(1).map(line -> line.substring(0, 12)))
                .containsExactly(
                        "0,\"AlltoAll\"", "0,\"AlltoAll\"", "1,\"AlltoAll\"", "1,\"AlltoAll\"", "0,\"SendRecv\"");
    }

    private static String written(boolean csv, List<Point> points) throws IOException {
        RunResult.Builder run = new RunResult.Builder();
        run.method = new Method(1, 2, 8, 16, 0, 2, 1, 20, 1, 1, 0, 0, 1, 0, false, false);
        for (int rank = 0; rank < 8; rank++) {
            run.devices.add(new RankInfo(rank, 0, rank / 2, "node" + rank / 4, rank % 4, "", ""));
        }
        run.points.addAll(points);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        new RcclReport(Path.of("unused"), csv, List.of(8L, 16L, 32L)).write(run.build(), out);
        return out.toString(UTF_8);
    }

    private static Point point(String collective, long bytes, boolean inPlace, Long wrong) {
        Point.Builder point = new Point.Builder();
        point.collective = collective;
        point.type = "f8e4m3";
        point.op = "sum";
        point.bytes = bytes;
        point.count = 2;
        point.bytesPerRank = 2;
        point.inPlace = inPlace;
        point.timeUs = 12.5;
        point.algbwGbS = 2.0;
        point.busbwGbS = 1.75;
        point.wrong = wrong;
        return point.build();
    }
}
