package collbench.bench.experiment.certify;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.gpu.StandIn;
import collbench.bench.testing.Launch;
import collbench.bench.testing.Outcome;
import collbench.bench.testing.Running;
import collbench.bench.testing.SysfsTree;
import collbench.core.result.Check;
import collbench.core.result.Finding;
import collbench.core.result.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CertifyIT {
    @TempDir
    Path folder;

    private Launch certify(String words, Object... more) {
        return Launch.bench("certify --output " + folder.resolve("run.json") + " " + words, more);
    }

    private RunResult result() {
        return Outcome.result(folder.resolve("run.json"));
    }

    @Test
    void aSlowHostIsToldFromItsPartnersAndEveryOutputSaysSo() {
        List<String> endings = List.of("html", "md", "xml", "prom", "csv");
        Path topology = folder.resolve("topology.conf");
        Path exclude = folder.resolve("exclude");

        Running job = certify(
                        endings.stream()
                                .map(ending -> "--output=" + folder.resolve("run." + ending))
                                .collect(Collectors.joining(" ")),
                        "--link-rate=100M",
                        "--min-efficiency=70%",
                        "--topology=" + topology,
                        "--exclude-file=" + exclude)
                .onRack("--rate 100mbit --uplink free --slow 3=40mbit --write-topology", topology)
                .start();
        job.awaitOutput("each switch's hosts");
        assertThat(result().checks()).as("what a job that is killed now leaves").isNotEmpty();
        job.await().exits(1);

        assertThat(exclude).hasContent("node3");
        assertThat(result().findings())
                .singleElement()
                .extracting(Finding::text)
                .asString()
                .startsWith("host node3 is slow");
        assertThat(result().checks())
                .allSatisfy(check -> {
                    boolean slowed = check.hosts().contains("node3");
                    assertThat(check.passed()).isEqualTo(!slowed);
                    assertThat(check.expectedGbS()).isEqualTo(0.0125);
                    assertThat(check.efficiency()).isLessThan(slowed ? 0.45 : 1.1);
                })
                .extracting(Check::kind)
                .contains("pair", "switch", "bisection", "all hosts");
        endings.forEach(
                ending -> assertThat(folder.resolve("run." + ending)).content().contains("node3", "fail"));
        assertThat(folder.resolve("run.prom")).content().contains("host_slow{rack=\"node1\",host=\"node3\"} 1");
    }

    /** A host's ranks share its link, and what they could send each other must not count. */
    @Test
    void severalRanksOnAHostDoNotFlatterItsLink() {
        certify("--link-rate 100M --min-efficiency 70% -e 1M")
                .onRack("--hosts 2 --slots 2 --rate 100mbit")
                .run()
                .exits(5);

        assertThat(result().checks())
                .hasSize(2)
                .allSatisfy(check -> assertThat(check.efficiency()).isBetween(0.7, 1.1));
        assertThat(result().certificate().unjudged())
                .extracting(Check::title)
                .containsExactly("host node1", "host node2");
    }

    @Test
    void gpusPassTheUsersFigureAndOnlyFaultsThatBearOnTheJobCount() throws IOException {
        Path figures = Files.writeString(folder.resolve("figures.csv"), "Host stand-in,4,0.000001,the contract");

        StandIn.HOST_CUDA
                .in(certify("--backend nccl -g 4 -e 64K --host-figures", figures))
                .run()
                .exits(1);

        // The stand-in reads no such variable, as doctor sees.
        assertThat(result().findings())
                .singleElement()
                .extracting(Finding::text)
                .asString()
                .contains("NCCL_SOCKET_IFNAME='lo' does nothing");
        assertThat(result().warnings()).anyMatch(text -> text.contains("--backend mpi cannot use GPU memory"));

        assertThat(result().checks()).singleElement().satisfies(check -> {
            assertThat(check.passed()).isTrue();
            assertThat(check.collective()).isEqualTo("all_gather");
            assertThat(check.expectedFrom()).startsWith("the contract");
        });
        assertThat(result().certificate().inventory().getFirst().parts())
                .containsKeys("GPU driver", "GPU firmware", "GPU links up");
    }

    @Test
    void whatIsWrongBesidesSpeedFailsTheRack() {
        SysfsTree sysfs = new SysfsTree(folder.resolve("sys")).h100().down("mlx5_4");
        Launch launch =
                certify("--backend rccl -e 64K --link-rate 400G").ranks(2).env("STAND_IN_SICK_GPU", 1);

        StandIn.HOST_HIP.in(sysfs.in(launch)).run().exits(1);

        assertThat(result().findings().stream()
                        .filter(finding -> finding.kind() != Finding.Kind.SLOW)
                        .map(Finding::text)
                        .collect(Collectors.joining("\n")))
                .contains("port mlx5_4:1 is down", "link_errors +", "xGMI up, where others have");
        assertThat(result().warnings())
                .anyMatch(text -> text.contains("errors were corrected") && text.contains("ecc_corrected +"))
                .anyMatch(text -> text.contains("--link-rate was not used"));
        assertThat(result().allChecks().getFirst().expectedFrom()).contains("1 xGMI", "as the driver reports");
    }

    @Test
    void wrongDataIsFound() {
        certify("--backend faulty -e 64K")
                .withTestClasses()
                .env("FAULT", "flip 1 1K")
                .ranks(2)
                .run()
                .exits(7);

        assertThat(result().findings().getFirst().text()).contains("wrong data in all_gather", "on rank 1");
    }
}
