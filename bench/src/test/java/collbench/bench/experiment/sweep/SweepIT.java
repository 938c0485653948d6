package collbench.bench.experiment.sweep;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import collbench.bench.testing.Launch;
import collbench.bench.testing.Outcome;
import collbench.core.result.Point;
import collbench.core.result.RankInfo;
import collbench.core.result.RunResult;
import collbench.core.result.Status;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The sweep as users run it: the built jar, real mpirun, real UCX. */
class SweepIT {
    private static final String QUICK = " -n 2 --tail-samples 2 ";
    private static final int SIZE = 0;
    private static final int COUNT = 1;

    @TempDir
    private Path folder;

    @Test
    void everyCollectiveRunsOverUcxWithNoFlagsAndNoNoise() {
        // The default java, however old; the C locale of a batch job; and an argument that mpirun takes for a class
        // path.
        Outcome outcome = Launch.bench(
                        "all -b 256 -e 64K -f 256 --transport ucx --time-per-point 5ms --report_cputime 0 --label",
                        "rack=Zürich 7",
                        "--output",
                        json())
                .ranks(2)
                .java(Files.exists(Path.of("/usr/bin/java")) ? "/usr/bin/java" : Launch.JAVA)
                .env("LC_ALL", "C")
                .env("OMPI_MCA_my_key", "s3cret")
                .run()
                .exits(0);
        assertThat(outcome.err().lines()).allMatch(line -> line.startsWith("collbench: warning: "));
        assertThat(outcome.rows()).hasSize(22);
        assertThat(outcome.out().lines().filter(line -> line.equals("# Out of bounds values : 0 OK")))
                .hasSize(11);

        RunResult run = Outcome.result(json());
        assertThat(List.of(run.status(), run.ranks(), run.backend(), run.binding(), run.transport()))
                .containsExactly(Status.OK, 2, "mpi", "ffm", "ucx");
        assertThat(run.libraries())
                .containsKeys("ucx", "mpi_path")
                .hasEntrySatisfying("mpi", version -> assertThat(version).startsWith("Open MPI v"));
        assertThat(run.labels()).containsEntry("rack", "Zürich 7");
        assertThat(run.settings()).containsEntry("UCX_NET_DEVICES", "lo").doesNotContainValue("s3cret");
        assertThat(run.points()).hasSize(44).allSatisfy(point -> {
            boolean unchecked = point.inPlace() && point.collective().matches("alltoallv?|sendrecv");
            assertThat(point.wrong()).isEqualTo(unchecked ? null : Long.valueOf(0));
            assertThat(point.timeUs())
                    .isBetween(point.batches().lowUs(), point.batches().highUs());
            assertThat(point.batches().count()).isGreaterThanOrEqualTo(6);
            assertThat(point.perRank().timeUs()).hasSize(2);
            assertThat(point.p99Us() != null).isEqualTo(point.tail().samples() >= 100);
        });
    }

    @Test
    void threadsNeedNeitherMpiNorAGpu() {
        Outcome outcome = Launch.bench(
                        "reduce_scatter,broadcast -t 4 --memory host -b 4M -e 4M -r -1 -z 1 -m 2 -N 2 -c 2 -M 1 -I 1 -K 5"
                                + QUICK + "--output",
                        json())
                .run()
                .exits(0);
        assertThat(outcome.out()).contains("backend=threads", "memory used", "the first 5 are skipped");
        List<Point> points = Outcome.result(json()).points();
        assertThat(List.of(
                        points.getFirst().bytes(),
                        points.getFirst().bytesPerRank(),
                        points.getFirst().batches().operations()))
                .containsExactly(4L << 20, 1L << 20, 4L);
        assertThat(points.stream().filter(Point::inPlace).map(Point::root))
                .containsExactly(-1, -1, 0, 0, 1, 1, 2, 2, 3, 3);
        // -K skips more than are asked for, and so must come on top of them.
        assertThat(points).extracting("tail.samples").containsOnly(2);
    }

    @Test
    void whatTheBackendLacksAndWhatDoesNotFitIsSkippedAndListed() {
        Outcome outcome = Launch.bench(
                        "reduce -d all -o avg,max -b 1K -e 1T -f 1073741824 --binding mpijava" + QUICK + "--output",
                        json())
                .ranks(2)
                .run()
                .exits(0);
        assertThat(outcome.rows())
                .extracting(row -> row.get(2) + " " + row.get(3))
                .containsExactly("uint8 max", "int32 max", "int64 max", "float max", "double max");
        assertThat(outcome.err())
                .contains(
                        "skipping 1 TiB: the memory holds",
                        "MPI has no avg",
                        "reduce half max: MPI cannot reduce half",
                        "mpi.jar has no int8");
        RunResult run = Outcome.result(json());
        assertThat(run.skipped()).hasSize(1 + 24 - 5);
        assertThat(run.method().maxBytes()).isEqualTo(1024);
    }

    @Test
    void aSplitGivesBandwidthPerGroup() {
        Outcome outcome = Launch.bench("all_gather,hypercube -b 1K -e 1K" + QUICK + "--output", json())
                .ranks(4)
                .env("NCCL_TESTS_SPLIT", "MOD 2")
                .run()
                .exits(0);
        assertThat(outcome.rows()).extracting(row -> row.get(COUNT)).containsExactly("128", "128");
        RunResult run = Outcome.result(json());
        assertThat(run.devices()).extracting(RankInfo::group).containsExactly(0, 1, 0, 1);
        assertThat(run.points().getFirst().busbwGbS())
                .isEqualTo(run.points().getFirst().algbwGbS() / 2);
    }

    @Test
    void oneRankRunsAndSaysThatItMeasuresNoLinkAndMissesAFloor() {
        Outcome outcome = Launch.bench(
                        "broadcast -b 1K -e 1K --min-busbw broadcast:1K=0 --min-busbw bro-adcast:1K=1000000 --min-busbw broadcast:2K=0"
                                + QUICK)
                .ranks(1)
                .run()
                .exits(1);
        assertThat(outcome.warnings()).anyMatch(line -> line.contains("one rank measures no link"));
        assertThat(outcome.messages())
                .hasSize(2)
                .anyMatch(line -> line.contains("1 KiB reached"))
                .anyMatch(line -> line.contains("2 KiB was not measured"));
    }

    @Test
    void anAverageUnderNcclTestsMinimumFails() {
        Outcome outcome = Launch.bench("all_reduce -t 2 --memory host -e 8" + QUICK)
                .env("NCCL_TESTS_MIN_BW", 1000)
                .run()
                .exits(7);
        assertThat(outcome.out()).containsPattern("Avg bus bandwidth .* FAILED").contains("Test failure");
    }

    @Test
    void oneFlippedBitIsOneWrongElementWithItsPlace() {
        Outcome outcome = faulty("reduce_scatter -b 192K -e 384K --output", 3, "flip 1 196K", json())
                .exits(7);
        assertThat(outcome.rows())
                .extracting(row -> row.get(SIZE) + " " + row.get(8) + " " + row.get(12))
                .containsExactly("196608 0 0", "393216 1 1");
        assertThat(outcome.messages().getFirst())
                .contains("393216 bytes", "rank 1", "index 32767")
                .containsPattern("expected \\d+\\.0, got \\d+\\.\\d+");
        assertThat(outcome.out()).contains("Out of bounds values : 2 FAILED", "Test failure");
        assertThat(Outcome.result(json()).status()).isEqualTo(Status.WRONG_DATA);
    }

    @Test
    void aWrongLastElementIsCaughtAtOddCountsAndAlignment() {
        Outcome outcome =
                faulty("all_reduce -b 4 -e 68 -i 8 -u 1", 1, "flip 0 0").exits(7);
        assertThat(outcome.rows())
                .extracting(row -> row.get(COUNT) + ":" + row.get(8))
                .contains("1:1", "3:1", "17:1");
    }

    @Test
    void anAsynchronousOperationIsTimedToItsEnd() {
        faulty("all_reduce -b 1K -e 1K --output", 1, "late 0 1K", json()).exits(0);
        assertThat(Outcome.result(json()).points())
                .hasSize(2)
                .allSatisfy(point ->
                        assertThat(List.of(point.timeUs(), point.p50Us())).allMatch(us -> us >= 1000));
    }

    @Test
    void aMessageOfMoreThanTwoGibibytesArrivesWhole() {
        Outcome outcome = Launch.bench(
                        "broadcast -d int8 -b 2147483659 -e 2147483659 -n 1 -w 0 --tail-samples 0 --transport ucx --output",
                        json())
                .ranks(2)
                .run()
                .exits(0);
        assertThat(outcome.rows())
                .singleElement()
                .satisfies(row -> assertThat(row.get(COUNT)).isEqualTo("2147483659"));
        assertThat(Outcome.result(json()).points())
                .extracting(point -> point.wrong() + " " + point.note())
                .containsOnly("0 moved as a derived type");
    }

    @Test
    void anotherTransportThanTheOneAskedForIsRefused() {
        Outcome outcome = Launch.bench("--transport ucx --output", json())
                .ranks(2, "--mca", "pml", "ob1")
                .run()
                .exits(3);
        assertThat(outcome.messages()).singleElement().asString().contains("is using ob1");
        assertThat(Outcome.result(json()).status()).isEqualTo(Status.ERROR);
    }

    @ParameterizedTest
    @CsvSource({
        "-d flaot,flaot",
        "--output /no/such/folder/run.json,/no/such/folder",
        "all_reduce -d half,cannot reduce half"
    })
    void badInputIsToldOnceForTheJob(String arguments, String named) {
        Outcome outcome = Launch.bench(arguments).ranks(2).run().exits(2);
        assertThat(outcome.messages()).singleElement().asString().contains(named);
        assertThat(outcome.out()).isEmpty();
        assertThat(outcome.err()).doesNotContain("\tat ");
    }

    @Test
    void missingJavaBindingsAreNamedWithWhereTheyWereSought() {
        Outcome outcome = Launch.bench("--binding mpijava")
                .ranks(2)
                .env("COLLBENCH_MPI_JAR", "/no/such/mpi.jar")
                .run()
                .exits(3);
        assertThat(outcome.messages()).singleElement().asString().contains("/no/such/mpi.jar");
    }

    @Test
    void overheadGivesARatioForEachSizeAndBinding() {
        Outcome outcome = Launch.bench("overhead all_reduce,hypercube -b 8 -e 16 --time-per-point 5ms --transport ucx")
                .asUsersDo()
                .ranks(2)
                .run()
                .exits(0);
        assertThat(outcome.out()).contains("ffm (us)", "mpijava (us)", "first row");
        assertThat(outcome.warnings()).anyMatch(line -> line.contains("skipping hypercube"));
        assertThat(outcome.rows()).hasSize(2).allSatisfy(row -> {
            double[] fields = row.stream().mapToDouble(Double::parseDouble).toArray();
            assertThat(fields[3]).isCloseTo(fields[2] / fields[1], within(0.01));
            assertThat(fields[5]).isCloseTo(fields[4] / fields[1], within(0.01));
        });
    }

    private static Outcome faulty(String arguments, int ranks, String fault, Object... more) {
        return Launch.bench("--backend faulty" + QUICK + arguments, more)
                .ranks(ranks)
                .env("FAULT", fault)
                .withTestClasses()
                .run();
    }

    private Path json() {
        return folder.resolve("run.json");
    }
}
