package collbench.bench.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import collbench.bench.text.Words;
import collbench.core.BenchException;
import de.siegmar.fastcsv.reader.CommentStrategy;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads Slurm's {@code topology.conf}, what {@code scontrol show topology} prints, or a CSV of host and switch. */
public final class TopologyFile {
    private static final int MOST_BYTES = 16 << 20;
    private static final Pattern SETTING = Pattern.compile("\\G\\s*(\\w+)\\s*=\\s*(?:\"([^\"]*)\"|([^\\s=]*+)(?!=))");
    private static final Set<String> SLURM_KEYS = Set.of(
            "switchname",
            "blockname",
            "nodes",
            "switches",
            "linkspeed",
            "blocksizes",
            // Only scontrol prints these.
            "level",
            "blockindex",
            "blocksize",
            "aggregatedblock");

    /** In the order of preference, since an inventory may have a column for the rack and one for the switch. */
    private static final List<String> SWITCH_HEADINGS = List.of("(leaf|tor)(switch)?", "switch(es)?", "block|rack");

    private static final List<String> HOST_HEADINGS = List.of("host", "node", "server|machine");

    private TopologyFile() {}

    /** Places the hosts of a job, which come in order, each with the name that Slurm has for it. */
    public static Topology read(Path file, Map<String, SlurmPlace> placeOfHost) {
        try (InputStream in = new FileInputStream(file.toFile())) {
            byte[] bytes = in.readNBytes(MOST_BYTES + 1);
            if (bytes.length > MOST_BYTES) {
                throw BenchException.badInput("it is too large for a topology");
            }
            return new Topology(file.toString(), place(parse(new String(bytes, UTF_8)), placeOfHost));
        } catch (IOException e) {
            throw BenchException.badInput("--topology: cannot read " + e.getMessage());
        } catch (BenchException e) {
            throw BenchException.badInput("--topology " + file + ": " + e.getMessage());
        }
    }

    private static Map<String, List<String>> place(Switches switches, Map<String, SlurmPlace> placeOfHost) {
        boolean ownNames = SlurmPlace.distinct(placeOfHost.values());
        Map<String, List<String>> placed = new LinkedHashMap<>();
        List<String> missing = new ArrayList<>();
        placeOfHost.forEach((host, place) -> {
            List<String> above = switches.above(host);
            above = above.isEmpty() && ownNames ? switches.above(place.nodeName()) : above;
            placed.put(host, above);
            if (above.isEmpty()) {
                missing.add(host);
            }
        });
        if (!missing.isEmpty()) {
            throw BenchException.badInput(
                    "it lacks " + Words.count(missing.size(), "host") + " of this job: " + Words.some(missing));
        }
        return placed;
    }

    private static Switches parse(String raw) {
        if (raw.contains("\0")) {
            throw BenchException.badInput("it is not text in UTF-8; save it as that");
        }
        String text = raw.replace("\uFEFF", "").replaceAll("[\\h&&[^\\t]]", " ");
        List<String> lines =
                text.lines().map(line -> line.split("#", 2)[0].strip()).toList();
        String first =
                lines.stream().filter(line -> !line.isEmpty()).findFirst().orElse("");
        if (first.matches("---|- *topology *:.*")) {
            throw BenchException.badInput("topology.yaml is not read; give what 'scontrol show topology' prints");
        }
        Switches switches = new Switches();
        if (first.matches("(?i)(?!sep=)\\w+\\s*=.*|include\\s.*")) {
            readSlurm(lines, switches);
        } else {
            readCsv(text, first, switches);
        }
        switches.connect();
        return switches;
    }

    private static void readSlurm(List<String> lines, Switches switches) {
        for (int next = 0; next < lines.size(); ) {
            int number = next + 1;
            String line = lines.get(next++);
            while (line.endsWith("\\")) {
                line = line.substring(0, line.length() - 1) + (next < lines.size() ? continued(lines.get(next++)) : "");
            }
            Map<String, String> settings = settings(number, line);
            String name = settings.getOrDefault("switchname", settings.getOrDefault("blockname", ""));
            String children = settings.getOrDefault("switches", "");
            String hosts = settings.getOrDefault("nodes", "").replace("(null)", "");
            if (name.isEmpty()) {
                if (!(settings.isEmpty()
                        || settings.keySet().equals(Set.of("blocksizes"))
                        || settings.containsKey("aggregatedblock"))) {
                    throw Switches.malformed(number, "it has no SwitchName or BlockName");
                }
            } else if (switches.has(name)) {
                throw Switches.malformed(number, name + " is described twice");
            } else if (!children.isEmpty() && !hosts.isEmpty() && !settings.containsKey("level")) {
                throw Switches.malformed(number, name + " has both Nodes and Switches");
            } else {
                switches.add(number, name, children.isEmpty() ? hosts : "", children);
            }
        }
    }

    /** A line goes on with a new setting, or with more of a list. */
    private static String continued(String line) {
        return line.matches("\\w+\\s*=.*") ? " " + line : line;
    }

    private static Map<String, String> settings(int number, String line) {
        Map<String, String> settings = new HashMap<>();
        Matcher setting = SETTING.matcher(line.replaceAll(",\\s+(?!\\s|\\w+\\s*=)", ","));
        while (setting.find()) {
            String key = setting.group(1).toLowerCase(Locale.ROOT);
            if (!SLURM_KEYS.contains(key)) {
                throw Switches.malformed(number, setting.group(1) + " is no setting of a tree or block topology");
            }
            if (settings.put(key, setting.group(setting.group(2) == null ? 3 : 2)) != null) {
                throw Switches.malformed(number, setting.group(1) + " is given twice");
            }
            if (setting.end() == setting.regionEnd()) {
                return settings;
            }
        }
        if (!line.isEmpty()) {
            throw Switches.malformed(number, "'" + line + "' is not of the form SwitchName=leaf1 Nodes=gpu[01-04]");
        }
        return settings;
    }

    /** @param first the first line with content, which shows what a spreadsheet's language puts between cells */
    private static void readCsv(String text, String first, Switches switches) {
        // People leave a range's commas unquoted.
        String cells = text.replaceAll(",(?=[\\d, -]*+])", " ").replaceAll("(?im)^ *(#|sep=.$)", "#");
        try (CsvReader<CsvRecord> csv = CsvReader.builder()
                .fieldSeparator(first.contains(";") ? ';' : first.contains("\t") && !first.contains(",") ? '\t' : ',')
                .commentStrategy(CommentStrategy.SKIP)
                .trimWhitespacesAroundQuotes(true)
                .allowExtraFields(true)
                .allowMissingFields(true)
                .ofCsvRecord(cells)) {
            List<CsvRecord> records = csv.stream().toList();
            // What stands above the headings is a title.
            boolean hasHeadings =
                    records.stream().anyMatch(record -> !headings(cells(record)).isEmpty());
            List<Integer> headed = List.of();
            for (CsvRecord record : records) {
                List<String> row = cells(record);
                if (!headings(row).isEmpty()) {
                    headed = headings(row);
                } else if (hasHeadings != headed.isEmpty() && !row.stream().allMatch(String::isEmpty)) {
                    addRow((int) record.getStartingLineNumber(), row, headed, switches);
                }
            }
        } catch (CsvParseException | IOException e) {
            throw BenchException.badInput("damaged CSV: " + e.getMessage());
        }
    }

    private static List<String> cells(CsvRecord record) {
        return record.getFields().stream()
                .map(cell -> cell.split("(^|\\s)#", 2)[0].strip())
                .toList();
    }

    /** The columns of host and switch; none if this is no row of headings. */
    private static List<Integer> headings(List<String> row) {
        List<Integer> columns = List.of(column(row, HOST_HEADINGS), column(row, SWITCH_HEADINGS));
        return columns.contains(-1) ? List.of() : columns;
    }

    /** @param headed the columns of host and switch, if a heading gave them */
    private static void addRow(int line, List<String> row, List<Integer> headed, Switches switches) {
        if (headed.isEmpty() && !row.stream().skip(2).allMatch(String::isEmpty)) {
            throw Switches.malformed(line, "it has more than two columns, and no headings 'host' and 'switch'");
        }
        List<String> wanted = (headed.isEmpty() ? List.of(0, 1) : headed)
                .stream().map(index -> index < row.size() ? row.get(index) : "").toList();
        if (wanted.contains("")) {
            throw Switches.malformed(
                    line, "'" + String.join(",", row) + "' is not a host and its switch, such as gpu01,leaf1");
        }
        switches.add(line, wanted.getLast(), wanted.getFirst(), "");
    }

    private static int column(List<String> row, List<String> headings) {
        return headings.stream()
                .flatMapToInt(heading -> IntStream.range(0, row.size())
                        .filter(index ->
                                row.get(index).replaceAll("[ _-]", "").matches("(?i)(" + heading + ")(name)?s?")))
                .findFirst()
                .orElse(-1);
    }
}
