package collbench.bench.experiment.locate;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.gpu.StandIn;
import collbench.bench.testing.InProcess;
import collbench.bench.testing.Launch;
import collbench.bench.testing.Outcome;
import collbench.bench.testing.SysfsTree;
import collbench.core.result.PortCounters;
import collbench.core.result.RunResult;
import collbench.core.result.Suspect;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With mpirun over UCX on four network namespaces, throttled by tc. */
class LocateIT {
    @TempDir
    Path folder;

    private Outcome onRack(String rack, Object... options) {
        return new SysfsTree(folder.resolve("sys"))
                .adapter("mlx5_0", "200 Gb/sec (4X HDR)")
                .in(Launch.bench(
                        "locate --transport ucx -e 256K",
                        Stream.concat(Stream.of("--output", json(), "--exclude-file", excluded()), Stream.of(options))
                                .toArray()))
                .onRack(rack)
                .run();
    }

    private Path json() {
        return folder.resolve("locate.json");
    }

    private Path excluded() {
        return folder.resolve("excluded");
    }

    @Test
    void namesTheSlowHostEverywhere() {
        Path metrics = folder.resolve("locate.prom");
        Outcome outcome =
                onRack("--rate 400mbit --slow 3=50mbit", "--output", metrics).exits(1);

        assertThat(outcome.out()).contains("# round 1: ", "Slow: host node3: ");
        assertThat(Outcome.result(json()).suspects()).extracting(Suspect::title).containsExactly("host node3");
        assertThat(json()).content().containsIgnoringWhitespaces("\"kind\": \"host\", \"hosts\": [\"node3\"]");
        assertThat(excluded()).hasContent("node3");
        assertThat(metrics).content().contains("slowdown_ratio{kind=\"host\",part=\"host node3\",host=\"node3\"} ");

        Path page = folder.resolve("report.html");
        InProcess.bench("report", json(), "--output", page).exits(0);
        assertThat(page).content().contains("Slow: host node3", "Time at 256 KiB over a typical pair");
    }

    @Test
    void namesTheSlowLinkAndNeitherHost() {
        onRack("--rate 400mbit --slow 2-4=50mbit").exits(1);

        assertThat(Outcome.result(json()).suspects()).singleElement().satisfies(suspect -> {
            assertThat(suspect.kind()).isEqualTo(Suspect.Kind.LINK);
            assertThat(suspect.hosts()).isEqualTo(List.of("node2", "node4"));
        });
        assertThat(excluded()).isEmptyFile();
    }

    @Test
    void namesTheSlowUplinkAndExcludesNoHost() {
        Path topology = folder.resolve("topology.conf");
        Outcome outcome = onRack("--rate 400mbit --uplink 50mbit --write-topology " + topology, "--topology", topology)
                .exits(1);

        assertThat(outcome.out()).contains("Slow: uplink of switch leaf1 or leaf2: ", "are sound, so they are not in");
        assertThat(json())
                .content()
                .containsIgnoringWhitespaces("\"kind\": \"switch\", \"hosts\": [\"node3\", \"node4\"]");
        assertThat(excluded()).isEmptyFile();
    }

    @Test
    void aTopologyThatLacksAHostIsRefusedBeforeMeasuring() throws IOException {
        Path topology = Files.writeString(folder.resolve("hosts.csv"), "elsewhere,leaf1\n");
        Outcome outcome =
                Launch.bench("locate --topology", topology).ranks(2).run().exits(2);

        assertThat(outcome.err()).containsOnlyOnce("it lacks 1 host of this job");
        assertThat(outcome.out()).doesNotContain("# round");
    }

    @Test
    void namesNobodyInASoundRackAndSeesItSlowEvenlyAgainstThat() throws IOException {
        assertThat(onRack("--rate 400mbit").exits(0).out())
                .contains("Nothing is slow among 6 pairs", "The smallest slowdown that would have shown at 256 KiB");

        RunResult result = Outcome.result(json());
        assertThat(result.suspects()).isEmpty();
        // Starting four hosts takes long, so what the preflight does only among several hosts is checked here too.
        assertThat(result.warnings())
                .anyMatch(text ->
                        text.matches("TCP carries the data of (node[1-4], ){4}although the RDMA port mlx5_0:1 .*"))
                .noneMatch(text -> text.contains("differ"));
        assertThat(result.portCounters())
                .extracting(PortCounters::host)
                .containsExactly("node1", "node2", "node3", "node4");
        assertThat(result.libraries()).containsEntry("rdma_firmware", "20.39.1002");

        Path baseline = Files.move(json(), folder.resolve("baseline.json"));
        Path page = folder.resolve("page.html");
        Outcome slowed = onRack("--rate 50mbit", "--baseline", baseline, "--output", page)
                .exits(1);

        assertThat(slowed.out()).contains("Slow: all pairs between hosts: ");
        assertThat(Outcome.result(json()).suspects()).isEmpty();
        assertThat(page).content().contains("Slow: all pairs between hosts").doesNotContain("Nothing is slow");
    }

    @Test
    void pairsTheGpusOfOneThread() {
        StandIn.HOST_CUDA
                .in(Launch.bench("locate --backend nccl -g 3 -e 4K --output", json()))
                .run()
                .exits(5);

        RunResult result = Outcome.result(json());
        assertThat(result.survey().pairs())
                .hasSize(3)
                .allMatch(pair -> pair.timeUs().getLast() > 0);
    }

    @Test
    void oneRankIsRefused() {
        assertThat(Launch.bench("locate --backend threads").run().exits(2).err())
                .contains("at least 2 ranks");
    }
}
