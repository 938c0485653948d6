package collbench.bench.doctor;

import static collbench.bench.doctor.Fault.show;

import collbench.core.Spelling;
import collbench.core.result.Settings;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Judges the names and the values of variables: by the installed libraries where they can tell, else by {@link Documented}. */
final class Variables {
    private static final String OF_A_LIBRARY = "(?i)(UCX|OMPI|NCCL|RCCL|CUDA|HIP|HSA|ROCR)_.*";
    /** What modules and images say about an installation, for builds and people. */
    private static final String OF_AN_INSTALLATION =
            "[A-Z]+_(\\w+_)?(HOME|ROOT|PREFIX|DIR|PATH|VERSION|VER|BRANCH|LIBS?|LIBDIR|LIBRARY|LIBRARIES|INC|INCDIR|INCLUDE|BIN|DIRS"
                    + "|ARCH|TAG|COMMIT|REPO|URL|CFLAGS|LDFLAGS)";
    /** What files for docker --env-file, files from Windows and copied C code leave around a value. */
    private static final String STRAY = "[\\s\\h;\"'“”‘’]+";
    /** What NCCL makes of a line of its file that has {@code export}, spaces or a byte order mark. */
    private static final Pattern EMBEDDED = Pattern.compile("(?!\\w+$|.*#)(?:.*\\W)?([NR]CCL_\\w+)\\W*");
    /** Longer names can bear two slips and still be nearer to what was meant than to any other name. */
    private static final int LONG_NAME = 18;

    private final List<Catalogue> catalogues;
    private final Set<String> known = new HashSet<>(Documented.VARIABLES.keySet());

    Variables(List<Catalogue> catalogues) {
        this.catalogues = catalogues;
        catalogues.forEach(catalogue -> known.addAll(catalogue.variables().keySet()));
    }

    /** At most one finding for each variable. It shows no value that a result would not store. */
    List<Fault> check(Map<String, String> environment) {
        Map<String, String> settings = Settings.of(environment);
        List<Fault> findings = new ArrayList<>();
        for (String name : new TreeMap<>(environment).keySet()) {
            String value = settings.get(name);
            Matcher embedded = EMBEDDED.matcher(name);
            if (embedded.matches()) {
                findings.add(new Fault(
                        name,
                        "'" + Fault.visible(name) + "' is read as a whole name, so it does nothing",
                        "write " + embedded.group(1) + "=VALUE with nothing around the name"));
            } else if (value != null) {
                checkName(name, value).or(() -> checkValue(name, value)).ifPresent(findings::add);
            } else if (!known.contains(name)) {
                meantByStranger(name).ifPresent(meant -> findings.add(misspelt(name, meant)));
            }
        }
        return findings;
    }

    /** For a name that is no setting: another program's, the launcher's own, or one with a slip in its prefix. */
    private Optional<String> meantByStranger(String name) {
        return name.matches("OMPI_(?!MCA_).*") ? Spelling.nearest(name, known, 1) : withGarbledPrefix(name, known);
    }

    private Optional<Fault> checkName(String name, String value) {
        if (!name.matches(OF_A_LIBRARY)
                || catalogues.stream()
                        .anyMatch(catalogue -> catalogue.variables().containsKey(name))
                || (name.matches(OF_AN_INSTALLATION) && !known.contains(name))) {
            return Optional.empty();
        }
        Optional<Catalogue> owner = catalogues.stream()
                .filter(catalogue -> catalogue.owns().test(name))
                .findFirst();
        Optional<Fault> misspelt = known.contains(name)
                ? Optional.empty()
                : Spelling.nearest(name, known, owner.isPresent() || name.length() >= LONG_NAME ? 2 : 1)
                        // UCX_RC_SL may be another version's, or another module's, and no slip for UCX_DC_SL.
                        .filter(meant ->
                                (owner.isEmpty() && !name.startsWith("UCX_")) || !differsInAShortWord(name, meant))
                        .map(meant -> misspelt(name, meant));
        // Scripts keep paths under such names, and turn off features and warnings that only some installations have.
        boolean harmless =
                value.startsWith("/") || (name.matches("(?i).*_(enable|warn_.*)") && value.matches("(?i)0|false|no?"));
        return misspelt.or(() -> owner.filter(_ -> !harmless)
                .map(catalogue -> new Fault(
                        name,
                        show(name, value) + " does nothing: " + catalogue.library()
                                + ", as installed here, has no such setting",
                        "unset it, or load the version or the plugin that it was meant for")));
    }

    private Optional<Fault> checkValue(String name, String value) {
        if (!known.contains(name) || value.isEmpty()) {
            return Optional.empty();
        }
        Syntax documented = Documented.VARIABLES.getOrDefault(name, Syntax.ANY);
        // What is stray elsewhere may be part of a syntax, as the semicolon is of NCCL_ALGO's.
        String bare = !documented.equals(Syntax.ANY) && documented.accepts(value)
                ? value
                : value.replaceAll("^" + STRAY + "|" + STRAY + "$", "");
        Optional<Syntax> broken = Stream.concat(
                        catalogues.stream()
                                .map(catalogue -> catalogue.variables().getOrDefault(name, Syntax.ANY)),
                        Stream.of(documented))
                .filter(syntax -> !syntax.accepts(bare))
                .findFirst();
        if (broken.isPresent()) {
            return Optional.of(new Fault(
                    name,
                    show(name, value) + " is malformed",
                    "make it " + broken.get().description()));
        }
        return Optional.of(new Fault(
                        name,
                        show(name, value) + " is malformed: it has a stray character",
                        "set " + name + "=" + bare))
                .filter(_ -> !bare.equals(value) && bare.matches("\\S+"));
    }

    private static boolean differsInAShortWord(String name, String other) {
        List<String> words =
                new ArrayList<>(List.of(name.toUpperCase(Locale.ROOT).split("_")));
        words.removeAll(List.of(other.toUpperCase(Locale.ROOT).split("_")));
        return words.size() == 1 && words.getFirst().length() <= 2 && name.length() == other.length();
    }

    private static Fault misspelt(String name, String meant) {
        return new Fault(name, Fault.visible(name) + " is misspelt, so it does nothing", "rename it to " + meant);
    }

    /**
     * For a name that no library's prefix claims. UCC_TLS is one letter from UCX_TLS and sound, so the prefix must have
     * the very same letters, as NCLL and UXC do, and the rest must be right.
     */
    private static Optional<String> withGarbledPrefix(String typed, Collection<String> names) {
        String[] parts = typed.split("_", 2);
        return names.stream()
                .filter(name -> parts.length == 2
                        && name.substring(name.indexOf('_') + 1).equalsIgnoreCase(parts[1])
                        && letters(name.substring(0, name.indexOf('_'))).equals(letters(parts[0])))
                .min(Comparator.naturalOrder());
    }

    private static Set<Integer> letters(String word) {
        return word.toUpperCase(Locale.ROOT).chars().boxed().collect(Collectors.toSet());
    }
}
