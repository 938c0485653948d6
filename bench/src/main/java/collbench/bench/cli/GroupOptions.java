package collbench.bench.cli;

import collbench.core.BenchException;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.PatternSyntaxException;
import picocli.CommandLine.Option;

/** Which runs count as one group, for {@code compare} and {@code report}. */
final class GroupOptions {
    @Option(
            names = "--group",
            paramLabel = "NAME=PATH",
            description = "Put a file, or a folder's files, in the group NAME. Repeatable. The first group is the"
                    + " reference. Files that follow it join the group, so a=a/*.log works too.")
    private List<String> groups = new ArrayList<>();

    boolean isGiven() {
        return !groups.isEmpty();
    }

    /** The paths of each group. {@code loose} are those that stood without a flag. */
    Map<String, List<Path>> paths(List<Path> loose, List<String> arguments) {
        Map<String, List<Path>> paths = new LinkedHashMap<>();
        Deque<String> flags = new ArrayDeque<>(groups);
        Deque<Path> files = new ArrayDeque<>(loose);
        List<Path> current = null;
        for (String word : arguments) {
            if (word.replaceFirst("^--group=", "").equals(flags.peek())) {
                String[] parts = flags.remove().split("=", 2);
                Flags.refuseIf(
                        parts.length < 2 || parts[0].isBlank() || parts[1].isEmpty(),
                        "--group '" + String.join("=", parts) + "' must read NAME=PATH, such as h100=logs/h100");
                current = paths.computeIfAbsent(parts[0].strip(), _ -> new ArrayList<>());
                current.addAll(expanded(parts[1]));
            } else if (Path.of(word).equals(files.peek())) {
                if (current == null) {
                    throw BenchException.badInput(word + " is in no group; write --group NAME=" + word);
                }
                current.add(files.remove());
            }
        }
        return paths;
    }

    /** After {@code NAME=}, a shell expands neither a pattern nor, unless it is bash and NAME a plain word, a tilde. */
    private static List<Path> expanded(String text) {
        Path path = Path.of(text.replaceFirst("^~(?=/)", Matcher.quoteReplacement(System.getProperty("user.home"))));
        String name = String.valueOf(path.getFileName());
        if (Files.exists(path) || !name.matches(".*[*?\\[].*")) {
            return List.of(path);
        }
        List<Path> matches = new ArrayList<>();
        try (DirectoryStream<Path> found = Files.newDirectoryStream(path.resolveSibling(""), name)) {
            found.forEach(matches::add);
        } catch (IOException | PatternSyntaxException e) {
            throw BenchException.badInput(text + ": no such file; a pattern may stand only in a path's last part");
        }
        Flags.refuseIf(matches.isEmpty(), text + ": no file matches");
        return matches.stream().sorted().toList();
    }
}
