package collbench.bench.results;

import static java.nio.charset.StandardCharsets.UTF_8;

import collbench.bench.text.HostNames;
import collbench.core.BenchException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A list of hosts, as Open MPI, MPICH, PBS and Slurm have them. */
public final class HostFile {
    private static final int MOST_BYTES = 16 << 20;

    /** Such as {@code slots=8} or {@code ifhn=10.0.0.1}. */
    private static final Pattern ATTRIBUTE = Pattern.compile("(?<=\\s)[\\w-]++\\s*=\\s*\\S+");

    /** A user may stand before the name, and MPICH's count of ranks after it. */
    private static final Pattern HOST = Pattern.compile("(?:[\\w.-]+@)?(\\w[\\w.-]*?)\\.?(?::\\d+)?");

    private HostFile() {}

    /** Each host once, in the file's order. */
    public static List<String> read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MOST_BYTES + 1);
            if (bytes.length > MOST_BYTES) {
                throw BenchException.badInput("it is too large for a host file");
            }
            return parse(new String(bytes, UTF_8));
        } catch (IOException e) {
            throw BenchException.badInput(file + ": " + ResultFiles.reason(e));
        } catch (BenchException e) {
            throw BenchException.badInput(file + ": " + e.getMessage());
        }
    }

    static List<String> parse(String text) {
        if (text.contains("\0")) {
            throw BenchException.badInput("it is not text in UTF-8; save it as that");
        }
        Set<String> hosts = new LinkedHashSet<>();
        List<String> lines =
                text.replace("\uFEFF", "").replaceAll("\\h", " ").lines().toList();
        for (int line = 0; line < lines.size(); line++) {
            String names = ATTRIBUTE.matcher(lines.get(line).split("#", 2)[0]).replaceAll("");
            try {
                HostNames.expand(names).stream()
                        // Some launchers take a bare count after the name.
                        .filter(entry -> !entry.matches("\\d+"))
                        .forEach(entry -> hosts.add(nameIn(entry)));
                if (hosts.size() > HostNames.MOST) {
                    throw BenchException.badInput("more than " + HostNames.MOST + " hosts");
                }
            } catch (BenchException e) {
                throw BenchException.badInput("line " + (line + 1) + ": " + e.getMessage());
            }
        }
        if (hosts.isEmpty()) {
            throw BenchException.badInput("it names no host");
        }
        return List.copyOf(hosts);
    }

    private static String nameIn(String entry) {
        Matcher host = HOST.matcher(entry);
        if (!host.matches()) {
            throw BenchException.badInput(
                    "'" + entry + "' is not a host; write it as gpu01, gpu01:8, gpu01 slots=8 or gpu[01-04]");
        }
        return host.group(1);
    }

    /** Case does not count, and a name stands for itself with more of its domain, but not for one in another domain. */
    public static List<String> missing(List<String> expected, List<String> present) {
        Set<String> whole =
                present.stream().map(host -> host.toLowerCase(Locale.ROOT)).collect(Collectors.toSet());
        Set<String> shortened = whole.stream().flatMap(HostNames::forms).collect(Collectors.toSet());
        return expected.stream()
                .filter(host -> !shortened.contains(host.toLowerCase(Locale.ROOT))
                        && HostNames.forms(host).noneMatch(whole::contains))
                .toList();
    }
}
