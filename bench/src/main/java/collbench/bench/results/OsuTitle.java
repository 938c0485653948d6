package collbench.bench.results;

import static collbench.bench.results.LogLines.found;

import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the first line of an OSU test says.
 *
 * @param collective empty if the title has lost it
 * @param binding the language, unless it is C. It keeps a test apart from its faster namesake in C.
 */
@SuppressWarnings("BadInstanceof") // It names a match and tests for one in a single step.
record OsuTitle(
        String collective,
        String backend,
        @Nullable String memory,
        @Nullable String binding,
        @Nullable String version) {
    static final String BANDWIDTH = "pt2pt_bandwidth";

    private static final Pattern C = Pattern.compile("# OSU ([\\w+]++)(?:-(\\S++))? (.*?) ?Test(?: v(\\S+))?");
    private static final Pattern PYTHON = Pattern.compile("# OMB(?: Python|-Py) MPI (.*?) ?Test");

    /** One word and no version, where the tests in C have a programming model before the name. */
    private static final Pattern JAVA = Pattern.compile("# OSU (?:Open MPI )?(?!MPI)([\\w-]++) Test$");

    static @Nullable OsuTitle in(String text) {
        if (!text.contains("# O")) {
            return null;
        } else if (found(PYTHON, text) instanceof Matcher title) {
            // Its buffers may be on a GPU, and it does not say.
            return new OsuTitle(testName(title.group(1)), "mpi", null, "python", null);
        } else if (found(JAVA, text) instanceof Matcher title) {
            return new OsuTitle(testName(title.group(1)), "mpi", "host", "java", null);
        }
        return found(C, text) instanceof Matcher title ? ofC(title) : null;
    }

    /** These time MPI's start, and print a sentence. */
    boolean hasNoTable() {
        return collective.equals("hello_world") || collective.equals("init");
    }

    private static OsuTitle ofC(Matcher title) {
        String model = title.group(1).toLowerCase(Locale.ROOT);
        return new OsuTitle(
                // One-sided tests carry their name in the first word: MPI_Put.
                model.startsWith("mpi_")
                        ? model.substring("mpi_".length()) + "_" + words(title.group(3))
                        : testName(title.group(3)),
                model.startsWith("mpi") ? "mpi" : model,
                Objects.toString(title.group(2), "host").toLowerCase(Locale.ROOT),
                null,
                title.group(4));
    }

    private static String testName(String title) {
        String name = words(title.replace(" Personalized Exchange", "")
                .replace("All-to-All", "Alltoall")
                .replace("Bi-Bandwidth", "Bi-Directional Bandwidth")
                .replace("Bcast", "Broadcast"));
        if (name.matches("(bi_directional_|multi_\\w*|multiple_)?(latency|bandwidth).*")) {
            return "pt2pt_" + name;
        }
        return ParsedRun.collectiveOf(name.replaceFirst("_latency$", ""));
    }

    private static String words(String title) {
        return title.toLowerCase(Locale.ROOT).replaceAll("[^a-z]+", "_").replaceFirst("_$", "");
    }
}
