package collbench.bench.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TopologyTest {
    @TempDir
    Path folder;

    private Topology read(String text, String... hosts) throws IOException {
        Map<String, SlurmPlace> places = new LinkedHashMap<>();
        List.of(hosts).forEach(host -> places.put(host, SlurmPlace.of(Map.of())));
        return TopologyFile.read(Files.writeString(folder.resolve("topology"), text), places);
    }

    private static SlurmPlace place(String address, String pattern, String node) {
        return SlurmPlace.of(Map.of(
                "SLURM_TOPOLOGY_ADDR", address, "SLURM_TOPOLOGY_ADDR_PATTERN", pattern, "SLURMD_NODENAME", node));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SwitchName=a Nodes=gpu[01-02]\nSwitchName=b Nodes=gpu03\nSwitchName=top Switches=a,b\n",
                "\uFEFF# rack 7\r\n switchname = a\tNODES=\"GPU01,gpu02\" LinkSpeed=9 # new\r\n\r\nSwitchName=b Nodes=gpu[03-99]",
                "SwitchName=a\\\n  Nodes=gpu01,\\ # more\n  gpu02\nSwitchName=b Nodes=gpu03.lab\nSwitchName=spare\n",
                "BlockName=a Nodes=gpu[01,02]\nBlockName=b Nodes=gpu03\nBlockSizes=1,2\n",
                "SwitchName=a Level=0 Nodes=gpu0[1-2]\nSwitchName=b Level=0 Nodes=gpu03\nSwitchName=t Level=1 Nodes=gpu[01-03] Switches=a,b",
                "gpu01,a\ngpu02,A\ngpu03,b\ngpu04,c\n",
                "\uFEFF\"Host Name\";\"Switch\"\r\n\"gpu01\";\"a\"\r\ngpu02;a\r\n;\r\ngpu03;b\r\n",
                "Rack 7,\n,\nhost,switch\ngpu[01-02],a\ngpu03,b\n",
                "sep=;\nhost;switch\ngpu[01-02];a\ngpu03;b\n",
                "Rack\tLeaf\tNode\tNotes\nr1\ta\tgpu01\t\nr1\ta\tgpu02\tnew, 2026\nr1\tb\tgpu03\n",
                "# hosts\ngpu[01,02] , a,,\n  # moved\ngpu03,b # for now\n"
            })
    void everyFormGivesTheSameLeaves(String text) throws IOException {
        assertThat(read(text, "gpu01", "gpu02.lab.example", "GPU03").hostsByLeaf())
                .containsExactly(
                        Map.entry("a", List.of("gpu01", "gpu02.lab.example")), Map.entry("b", List.of("GPU03")));
    }

    @Test
    void switchesSideBySideCountAsOne() throws IOException {
        Topology topology = read("""
                SwitchName=core Switches=spine[1-2],far
                SwitchName=spine1 Switches=rail[0-1]
                SwitchName=spine2 Switches=RAIL[0-1]
                SwitchName=rail0 Nodes=n[1-2]
                SwitchName=rail1 Nodes=n[1-2]
                SwitchName=far Nodes=n3
                """, "n1", "n3");

        assertThat(topology.switchesOfHost())
                .containsEntry("n1", List.of("rail0,rail1", "spine1,spine2", "core"))
                .containsEntry("n3", List.of("far", "core"));
        assertThat(topology.hostsBySwitch()).containsEntry("core", List.of("n1", "n3"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SwitchName=a Nodes=n[2-1]                        | line 1: '[2-1]' is not a range
            SwitchName=a Nodes=n[1-2                         | line 1: 'n[1-2' is not a host
            SwitchName=a Nodes=n1 n2                         | line 1: 'SwitchName=a Nodes=n1 n2' is not of the form
            SwitchName=a Nodes=n1/SwitchName=b Node=n2       | line 2: Node is no setting
            SwitchName=a Nodes=n1/Nodes=n2                   | line 2: it has no SwitchName
            SwitchName=a Nodes=n1/SwitchName=A Nodes=n2      | line 2: A is described twice
            SwitchName=a Nodes=n1/SwitchName=t Switches=a,b  | line 2: no line describes the switch b
            SwitchName=a Nodes=n1/SwitchName=t Switches=a,t  | line 2: the switch t is beneath itself
            SwitchName=a Nodes=n1 Switches=b                 | line 1: a has both
            SwitchName=a Nodes=n[01-02]                      | lacks 2 hosts of this job: n1, n2
            n1,a/n2                                          | line 2: 'n2' is not a host and its switch
            n1,rack7,a                                       | line 1: it has more than two columns
            n1.east,a/n1.west,b/n2,b                         | n1 could be n1.east or n1.west
            '# nothing'                                      | no host
            - topology: tree                                 | scontrol show topology
            """)
    void aBadFileIsRefusedWithItsLineOrTheHosts(String lines, String cause) {
        assertThatThrownBy(() -> read(lines.replace('/', '\n'), "n1", "n2")).hasMessageContaining(cause);
    }

    @Test
    void aHostIsFoundByTheNameThatSlurmHasForIt() throws IOException {
        Path file = Files.writeString(folder.resolve("topology"), "SwitchName=a Nodes=gpu-1");

        assertThat(TopologyFile.read(file, Map.of("ip-10-0-0-7", place("gpu-1", "node", "gpu-1")))
                        .leaf("ip-10-0-0-7"))
                .isEqualTo("a");
    }

    @Test
    void slurmsVariablesCountOnlyIfEachHostHasItsOwn() {
        SlurmPlace first = place("s[1-2]..a.n1.lab", "switch.switch.switch.node", "n1.lab");

        assertThat(SlurmPlace.topology(Map.of("n1", first, "n2", place("b.ib.n2", "block.node", "n2")))
                        .switchesOfHost())
                .isEqualTo(Map.of("n1", List.of("a", "s[1-2]"), "n2", List.of("b.ib")));
        assertThat(SlurmPlace.topology(Map.of("n1", first, "n2", first)).known())
                .isFalse();
        assertThat(SlurmPlace.topology(Map.of("n1", first, "n2", place("n2", "node", "n2")))
                        .known())
                .isFalse();
    }
}
