package collbench.bench.experiment.certify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import collbench.bench.doctor.Checkup;
import collbench.bench.node.Port;
import collbench.bench.testing.SysfsTree;
import collbench.bench.text.Words;
import collbench.core.result.Check;
import collbench.core.result.GpuInventory;
import collbench.core.result.Network;
import collbench.core.result.Skip;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.DoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpectationsTest {
    private static final Goal NOTHING_STATED = new Goal(OptionalDouble.empty(), 0.85, 1, Optional.empty());
    private static final Probe PAIR = Probe.pair(List.of("a", "b"));
    private static final Probe ALONE = new Probe(Check.Scope.HOST, "host", List.of(List.of("a")));

    @TempDir
    Path folder;

    private static Equipment host(
            String name, String device, int ranks, GpuInventory gpu, List<Port> ports, String hca) {
        return new Equipment(
                name,
                IntStream.range(0, ranks)
                        .mapToObj(rank -> new Equipment.Unit(device, "0000:0" + rank + ":00", gpu))
                        .toList(),
                ports.stream().filter(Port::up).toList(),
                Checkup.usable(ports, hca == null ? Map.of() : Map.of("NCCL_IB_HCA", hca)),
                8,
                Map.of());
    }

    private static Expectations of(Network network, Equipment... hosts) {
        Rack rack = new Rack(
                Stream.of(hosts).map(Equipment::host).toList(),
                hosts[0].devices().size(),
                Map.of());
        return new Expectations(
                NOTHING_STATED, HostFigures.load(Optional.empty()), rack, List.of(hosts), network, true);
    }

    private static GpuInventory linked(String kind, int links, double gbS) {
        return new GpuInventory(null, null, kind, links, gbS, null, null);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            h100     | 8 |                | 400 | 8 ports of 400 Gb/s |
            h100     | 2 |                | 100 | 2 ports of 400 Gb/s | 6 of a host's 8 RDMA ports
            h100     | 8 | =mlx5_0,mlx5_3 | 100 | 2 ports of 400 Gb/s | 6 of a host's 8 RDMA ports
            h100     | 8 | ^=mlx5_0       | 350 | 7 ports of 400 Gb/s | 1 of a host's 8 RDMA ports
            h100     | 8 | =mlx5_1        | 12.5| 1 port of 100 Gb/s  | 1 of a host's 2 RDMA ports
            b200     | 8 |                | 400 | 8 ports of 400 Gb/s |
            efa      | 8 |                | 50  | 4 ports of 100 Gb/s |
            broadcom | 8 |                | 400 | 8 ports of 400 Gb/s |
            """)
    void onlyThePortsThatTheJobCanUseCount(
            String kind, int ranks, String hca, double gbS, String source, String notTested) {
        SysfsTree tree = new SysfsTree(folder);
        List<Port> ports = (switch (kind) {
                    case "h100" -> tree.h100();
                    case "b200" -> tree.b200();
                    case "efa" -> tree.efa();
                    default -> tree.broadcom();
                })
                .sysfs()
                .ports();

        Expectations expectations =
                of(Network.RDMA, host("a", "GPU", ranks, null, ports, hca), host("b", "GPU", ranks, null, ports, hca));

        assertThat(expectations.of(PAIR)).isEqualTo(new Expectation(gbS, source + " in sysfs", 1.1 * gbS));
        assertThat(expectations.notTested().stream().map(Skip::what))
                .isEqualTo(Stream.ofNullable(notTested).toList());
    }

    @Test
    void aBondedPortGivesNoFigure() {
        List<Port> ports = new SysfsTree(folder)
                .adapter("mlx5_bond_0", "200 Gb/sec (4X HDR)")
                .sysfs()
                .ports();

        assertThat(of(Network.RDMA, host("a", "GPU", 8, null, ports, null), host("b", "GPU", 8, null, ports, null))
                        .of(PAIR))
                .isEqualTo(
                        Expectation.none("sysfs shows the rate of only one link of a bonded port; give --link-rate"));
    }

    /** The ports carry 400 GB/s, and NVLink between hosts several times that. */
    @ParameterizedTest
    @CsvSource({"300, false", "390, true", "430, true", "450,", "2400,"})
    void whatThePortsCannotHaveCarriedIsNoPass(double gbS, Boolean passed) {
        List<Port> ports = new SysfsTree(folder).h100().sysfs().ports();
        Expectations expectations =
                of(Network.RDMA, host("a", "GPU", 8, null, ports, null), host("b", "GPU", 8, null, ports, null));
        ProbeFabric.Reading reading =
                new ProbeFabric.Reading("all_gather", 1L << 32, gbS, ProbeFabric.LONG_ENOUGH_US, 0, 1);
        Assessment assessment =
                new Assessment((_, probes) -> probes.stream().map(_ -> reading).toList(), expectations::of, 0.85);
        Rack rack = new Rack(List.of("a", "b"), 1, Map.of());

        assessment.run(rack, Plan.of(rack), () -> {});

        assertThat(assessment.checks()).extracting(Check::passed).containsExactly(passed, passed);
    }

    @Test
    void aPortThatIsDownDoesNotLowerTheFigureAndTcpHasNone() {
        SysfsTree tree = new SysfsTree(folder).h100();
        Equipment sound = host("b", "GPU", 8, null, tree.sysfs().ports(), null);
        Equipment faulty = host("a", "GPU", 8, null, tree.down("mlx5_0").sysfs().ports(), null);

        assertThat(of(Network.RDMA, faulty, sound).of(PAIR).gbS()).isEqualTo(400);
        assertThat(of(Network.TCP, faulty, sound).of(PAIR).gbS()).isNull();
        assertThat(of(Network.SHARED_MEMORY, faulty, sound).of(PAIR).gbS()).isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            NVIDIA H200         | 8 | NVLink | 18 | 25 | 361   | stas00/ml-engineering
            NVIDIA B200         | 8 | NVLink | 18 | 50 | 630   | 70% of 18 NVLink at 50 GB/s
            NVIDIA B200         | 4 | NVLink | 18 | 50 |       | give --host-figures
            NVIDIA H200 NVL     | 8 | NVLink | 18 | 25 |       | give --host-figures
            AMD Instinct MI325X | 4 | xGMI   | 7  | 64 | 134.4 | 70% of 3 xGMI at 64 GB/s
            """)
    void aHostAloneHasAPublishedFigureOrThatOfItsLinks(
            String device, int ranks, String kind, int links, double linkGbS, Double gbS, String source) {
        Expectation found = of(Network.RDMA, host("a", device, ranks, linked(kind, links, linkGbS), List.of(), null))
                .of(ALONE);

        assertThat(Words.plain(found.gbS())).isEqualTo(Words.plain(gbS));
        assertThat(found.source()).contains(source);
    }

    @Test
    void aFigureFarBelowWhatWasMeasuredIsDoubted() {
        Expectations expectations = of(Network.RDMA, host("a", "GPU", 8, null, List.of(), null));
        DoubleFunction<List<Check>> expecting = gbS -> List.of(
                new Check(Check.Scope.HOST, "a", List.of("a"), "all_gather", 1 << 30, 360, gbS, "ours", true, 0, null));

        assertThat(expectations.warning(expecting.apply(0.36)).orElseThrow()).contains("far above the expected 0.36");
        assertThat(expectations.warning(expecting.apply(300))).isEmpty();
    }

    @Test
    void theUsersTableReplacesOursAsASpreadsheetSavesIt() throws IOException {
        Path file = Files.writeString(
                folder.resolve("ours.csv"),
                "\uFEFFDevice,Ranks,gb_s,Source\r\n# agreed\r\nnvidia b200, 8, 650.5,\"contract, p. 3\"\r\n,,,\r\n");

        HostFigures figures = HostFigures.load(Optional.of(file));

        assertThat(figures.find("NVIDIA B200", 8)).contains(new Expectation(650.5, "contract, p. 3 (" + file + ")"));
        assertThat(figures.find("NVIDIA H200", 8)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            B200,8,0,x              | line 1 must read
            B200;8;650,5;x          | line 1 must read
            B200,8,1,x~b200,8,2,y   | line 2 is a second figure
            device,ranks,gb_s,source| it holds no figure
            """)
    void aFaultyTableIsRefused(String text, String words) throws IOException {
        Path file = Files.writeString(folder.resolve("ours.csv"), text.replace('~', '\n'));

        assertThatThrownBy(() -> HostFigures.load(Optional.of(file))).hasMessageContaining(file + ": " + words);
    }
}
