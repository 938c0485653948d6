package collbench.bench;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.testing.Launch;
import collbench.bench.testing.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs the manual's {@code sh} blocks as a reader would, and follows its links.
 *
 * <p>Each command must exit 0, or as a trailing {@code # exits 5} says. {@code # exits 0 or 1} is for a verdict that
 * depends on the machine's noise. Commands that cannot run everywhere are fenced as {@code shell}.
 */
@Tag(Launch.SHARES_THE_MACHINE)
class ManualIT {
    private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
    private static final Pattern FENCE = Pattern.compile("(?ms)^```(\\w*)\n(.*?)^```$");
    private static final Pattern EXITS = Pattern.compile("(?m) +# exits (\\d+(?: or \\d+)*)$");
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)$");
    private static final String PRELUDE = """
            set -e -o pipefail
            cd "$1"
            exited() {
                [[ " $2 " == *" $1 "* ]] || { echo "exited $1, but the manual says $2" >&2; exit 1; }
            }
            """;

    @TempDir
    Path folder;

    static List<String> pages() throws IOException {
        try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
            return Stream.concat(Stream.of(ROOT.resolve("README.md")), docs.sorted())
                    .map(file -> ROOT.relativize(file).toString())
                    .filter(name -> name.endsWith(".md"))
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void commandsExitAsThePageSays(String page) throws IOException {
        Path jar = Files.createSymbolicLink(folder.resolve("bench.jar"), Launch.JAR);
        Path scripts = Files.createSymbolicLink(folder.resolve("scripts"), ROOT.resolve("scripts"));
        try {
            for (String block : runnableBlocks(page)) {
                Outcome outcome = run(block);
                assertThat(outcome.exit())
                        .as("%s:%n%s%s%s", page, block, outcome.out(), outcome.err())
                        .isZero();
            }
        } finally {
            // JUnit warns of every link that leads out of its folder.
            Files.delete(jar);
            Files.delete(scripts);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"sweep", "from-nccl-tests", "nightly", "comparing", "diagnosis"})
    void everyJobHasCommandsThatRun(String job) throws IOException {
        assertThat(runnableBlocks("docs/" + job + ".md")).isNotEmpty();
    }

    @Test
    void aBlockFailsIfAnyCommandExitsOtherwiseThanStated() {
        run("(exit 5)  # exits 5\nfalse  # exits 0 or 1\n").exits(0);
        run("true  # exits 5\ntrue\n").exits(1);
        run("(exit 15)  # exits 1 or 5\n").exits(1);
        run("false | cat\ntrue\n").exits(1);
    }

    @ParameterizedTest
    @MethodSource("pages")
    void linksAndAnchorsResolve(String page) throws IOException {
        Path file = ROOT.resolve(page);
        for (MatchResult link : LINK.matcher(prose(file)).results().toList()) {
            Path target = link.group(1).isEmpty() ? file : file.resolveSibling(link.group(1));
            assertThat(target).as("%s in %s", link.group(), page).exists();
            if (link.group(2) != null) {
                assertThat(anchors(target)).as("%s in %s", link.group(), page).contains(link.group(2));
            }
        }
    }

    private Outcome run(String block) {
        String script = PRELUDE + EXITS.matcher(block).replaceAll(" && exited 0 '$1' || exited \\$? '$1'");
        return Launch.bench("")
                .program("bash", "-c", script, "manual", folder)
                .env("PATH", Path.of(Launch.JAVA).getParent() + ":" + System.getenv("PATH"))
                .env("COLLBENCH_JAR", Launch.JAR)
                // The manual's plain "mpirun -np 2" must also start on one core, under Open MPI 4 and 5.
                .env("OMPI_MCA_rmaps_base_oversubscribe", 1)
                .env("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe")
                .run();
    }

    private static List<String> runnableBlocks(String page) throws IOException {
        return FENCE.matcher(Files.readString(ROOT.resolve(page)))
                .results()
                .filter(fence -> fence.group(1).equals("sh"))
                .map(fence -> fence.group(2))
                .toList();
    }

    private static String prose(Path file) throws IOException {
        return FENCE.matcher(Files.readString(file)).replaceAll("");
    }

    /** As GitHub makes them from the headings. */
    private static List<String> anchors(Path file) throws IOException {
        return HEADING.matcher(prose(file))
                .results()
                .map(heading -> heading.group(1).toLowerCase(Locale.ROOT))
                .map(title -> title.replaceAll("[^\\p{L}\\p{N}_ -]", "").replace(' ', '-'))
                .toList();
    }
}
