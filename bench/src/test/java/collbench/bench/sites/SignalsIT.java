package collbench.bench.sites;

import static collbench.bench.gpu.StandIn.HOST_CUDA;
import static collbench.bench.gpu.StandIn.PLUGINS;
import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.testing.Launch;
import collbench.bench.testing.Outcome;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The JVM keeps its signals whatever is loaded. The plugin asks the kernel which handlers are its own or UCX's. */
class SignalsIT {
    private static final String QUICK = "all_reduce -b 8 -e 8 -n 1 --tail-samples 0 ";
    private static final String NONE_AT_THE_END = "at the end, the plugin has:.";
    /** TERM, INT, HUP and USR2, which are put back a moment later. */
    private static final String NO_FAULT_SIGNAL = "loaded, the plugin has: 15 2 1 12.";

    @TempDir
    Path folder;

    @Test
    void aPluginThatLinksUcxGetsNoSignalWhateverTheSiteHasSet() {
        Outcome outcome = withPlugin("ucx", gpu())
                .env("UCX_ERROR_SIGNALS", "SIGSEGV")
                .run()
                .exits(0);

        assertThat(outcome.err()).contains("loaded, the plugin has:.", NONE_AT_THE_END);
    }

    @Test
    void anUnknownLibraryNeverGetsTheSignalsOfFaults() {
        assertKeepsSignals(withPlugin("take", gpu()));
        assertKeepsSignals(withPlugin("take", gpu().ranks(2).java("/usr/bin/java")));
        assertKeepsSignals(withPlugin("take", gpu().program(Installation.TOP.resolve("bin/collbench"))));
    }

    @ParameterizedTest
    @CsvSource({"ffm, 0", "mpijava, 0", "ffm, 2", "mpijava, 2"})
    void norDoesOneThatMpiLoads(String binding, int ranks) {
        Launch launch = Launch.bench(
                QUICK + "--binding " + binding + " --mpi-library", PLUGINS.file("lib/libmpi-with-plugin.so"));

        assertKeepsSignals(withPlugin("take", ranks == 0 ? launch : launch.ranks(ranks)));
    }

    @Test
    void signalsThatALibraryTookPastTheChainingAreTakenBack() {
        assertThat(withPlugin("bypass", gpu()).run().exits(0).err())
                .contains("loaded, the plugin has: 11 ", NONE_AT_THE_END);
    }

    @Test
    void aRealCrashGivesATraceAndAFailure() {
        Path report = folder.resolve("crash.log");

        withPlugin("crash", gpu())
                .javaFlag("-XX:ErrorFile=" + report)
                .inEachRank("ulimit -c 0")
                .run()
                .exits(134);

        assertThat(report).content().contains("SIGSEGV", "libnccl-net.so", "Native frames");
    }

    @Test
    void whatTheSitePreloadsStaysAndProgramsThatWeStartGetNothingElse() {
        Path preloaded = PLUGINS.file("lib/libnccl-net.so");
        Path json = folder.resolve("run.json");

        Outcome outcome = Launch.bench(QUICK + "--backend nccl --output", json)
                .libraryFolder(HOST_CUDA.file("lib"))
                .env("LD_PRELOAD", preloaded)
                .run()
                .exits(0);

        assertThat(Outcome.result(json).libraries()).containsEntry("net_plugin_path", preloaded.toString());
        assertThat(outcome.err() + Launch.bench("doctor").run().err()).doesNotContain("ld.so");
    }

    private static void assertKeepsSignals(Launch launch) {
        assertThat(launch.run().exits(0).err().lines().filter(line -> line.contains("the plugin has")))
                .contains(NO_FAULT_SIGNAL, NONE_AT_THE_END)
                .allMatch(line -> line.equals(NO_FAULT_SIGNAL) || line.equals(NONE_AT_THE_END));
    }

    private static Launch gpu() {
        return HOST_CUDA.in(Launch.bench(QUICK + "-g 1").asUsersDo());
    }

    private static Launch withPlugin(String does, Launch launch) {
        return PLUGINS.in(launch).env("STAND_IN_PLUGIN_DOES", does);
    }
}
