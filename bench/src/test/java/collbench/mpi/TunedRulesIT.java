package collbench.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.sites.SiteMpi;
import collbench.bench.testing.Launch;
import collbench.core.backend.Tuner.Rule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Open MPI drops a rules file that it cannot read without a word, so a C program shows where each rule takes effect. */
@Tag(Launch.SHARES_THE_MACHINE)
class TunedRulesIT {
    /** As in probe_rules.c. */
    private static final int STEPS = 30;

    private static final long STEP_BYTES = 480;

    /** Of each collective, in 4.1. */
    private static final List<Integer> ALGORITHMS = List.of(5, 6, 4, 9, 7, 4, 4);

    /** A rule for an algorithm that does not exist fails the call. Then every real one gets a size to itself. */
    @SuppressWarnings("EnumOrdinal") // probe_rules.c has the same order.
    @ParameterizedTest
    @EnumSource(names = {"DISTRIBUTION", "OPEN_MPI_5"})
    void rulesHoldForJustTheirSizesAndRanksAndOnlyTheMarkedOnesNeedCommutativity(SiteMpi mpi, @TempDir Path folder)
            throws IOException {
        List<Rule> rules = new ArrayList<>();
        List<String> expected = new ArrayList<>();
        for (TunedCollective collective : TunedCollective.values()) {
            long bytes = (collective.ordinal() * STEPS + 3) * STEP_BYTES;
            TunedAlgorithm missing = new TunedAlgorithm(collective, 99, 0, 0, 0);
            rules.add(new Rule(collective.target(), bytes - STEP_BYTES, bytes, missing));
            expected.add("failed on 4 ranks at " + (bytes - STEP_BYTES) + " bytes");
            expected.add("failed on 4 ranks at " + bytes + " bytes");
            bytes += STEP_BYTES;
            for (TunedAlgorithm algorithm : collective.candidates(ALGORITHMS.get(collective.ordinal()))) {
                bytes += STEP_BYTES;
                rules.add(new Rule(collective.target(), bytes, bytes, algorithm));
                if (algorithm.commutativeOnly()) {
                    expected.add("wrong on 4 ranks at " + bytes + " bytes");
                }
            }
        }
        Path file = Files.writeString(folder.resolve("rules"), TunedRulesFile.write(List.of("7 é # 2"), rules, 4));
        Path bin = mpi.prefix().resolve("bin");
        Path probe = folder.resolve("probe");
        Launch.bench("src/test/native/probe_rules.c -o", probe)
                .program(bin.resolve("mpicc"))
                .env("OMPI_CC", "gcc")
                .run()
                .exits(0);

        String out = Launch.bench("--oversubscribe --bind-to none -np 5", probe)
                .program(bin.resolve("mpirun"))
                .env("OMPI_MCA_" + CollTuned.USE_RULES, 1)
                .env("OMPI_MCA_" + CollTuned.RULES_FILE, file)
                .run()
                .exits(0)
                .out();

        assertThat(out.lines()).containsExactlyElementsOf(expected);
    }
}
