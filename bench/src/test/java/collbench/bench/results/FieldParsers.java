package collbench.bench.results;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The rules by which other projects read nccl-tests' table, restated. They are as unforgiving as the originals. */
final class FieldParsers {
    /** What a parser took from one half of a row. */
    record Reading(long bytes, boolean inPlace, double timeUs, double algbwGbS, double busbwGbS) {}

    private static final String DECIMAL = "\\s+\\d+\\.?\\d*";
    private static final String HALF = DECIMAL.repeat(3) + "\\s+(\\d+|N/A)";
    private static final Pattern AWS_ROW = Pattern.compile(
            "\\d+\\s+\\d+\\s+(float|double|int|half)\\s+(sum|prod|max|min|none)\\s+-?\\d+" + HALF + HALF);
    private static final Pattern AWS_AVERAGE = Pattern.compile("# Avg bus bandwidth\\s*:\\s*(\\d+\\.?\\d*)");
    private static final Pattern CLOUD_AI_DEVICE = Pattern.compile("on\\s+([\\w.-]+)\\s+device\\s+(\\d+)");

    private FieldParsers() {}

    /**
     * SuperBench's {@code nccl-bw} takes the lines between the last "out-of-place" and the last "Out of bounds values".
     * The first of them with "time" and "busbw" names the columns, which count from the right since the redop can be
     * blank. Any line there that starts with a digit must be a row.
     */
    static List<Reading> superBench(String output) {
        List<String> all = lines(output);
        List<String> table = all.subList(lastWith("out-of-place", all) + 1, lastWith("Out of bounds values", all));
        String heading = table.stream()
                .filter(line -> line.contains("time") && line.contains("busbw"))
                .findFirst()
                .orElseThrow();
        List<String> names = words(heading.substring(1));
        List<Reading> readings = new ArrayList<>();
        for (String line : table) {
            if (startsWithDigit(line)) {
                List<String> row = words(line);
                for (boolean inPlace : new boolean[] {false, true}) {
                    Function<String, Double> column = name -> Double.parseDouble(row.get(
                            row.size() - names.size() + (inPlace ? names.lastIndexOf(name) : names.indexOf(name))));
                    readings.add(new Reading(
                            Long.parseLong(row.get(names.indexOf("size"))),
                            inPlace,
                            column.apply("time"),
                            column.apply("algbw"),
                            column.apply("busbw")));
                }
            }
        }
        return readings;
    }

    /**
     * Azure's node health check stops at the first line with "FAILED", which fails the node, or with "bandwidth", whose
     * sixth word is the average.
     */
    static OptionalDouble azureAverage(String output) {
        String line = output.lines()
                .filter(text -> text.contains("FAILED") || text.contains("bandwidth"))
                .findFirst()
                .orElseThrow();
        return line.contains("FAILED")
                ? OptionalDouble.empty()
                : OptionalDouble.of(Double.parseDouble(words(line).get(5)));
    }

    /** NVIDIA's CloudAI looks for two phrases of failure and the two lines of the footer, anywhere. */
    static boolean cloudAiSucceeded(String output) {
        return Stream.of("Test failure", "Test NCCL failure").noneMatch(output::contains)
                && Stream.of("# Out of bounds values", "# Avg bus bandwidth").allMatch(output::contains);
    }

    /** To CloudAI a row is any line that starts with a digit and has thirteen words. */
    static List<Reading> cloudAi(String output) {
        return readings(output.lines()
                .filter(line -> startsWithDigit(line) && words(line).size() == 13));
    }

    /** CloudAI counts a rank for each line with "Rank", "device" and "NVIDIA". This gives each as host:device. */
    static List<String> cloudAiDevices(String output) {
        return output.lines()
                .filter(line -> Stream.of("Rank", "device", "NVIDIA").allMatch(line::contains))
                .map(CLOUD_AI_DEVICE::matcher)
                .map(device -> device.find() ? device.group(1) + ":" + device.group(2) : "unreadable")
                .toList();
    }

    /** The converter in AWS's awsome-distributed-training matches each row, with no exponents, from its start. */
    static List<Reading> aws(String output) {
        return readings(
                output.lines().filter(line -> AWS_ROW.matcher(line.strip()).lookingAt()));
    }

    /** It keeps the last average, wherever in a line it stands. */
    static double awsAverage(String output) {
        return Double.parseDouble(
                AWS_AVERAGE.matcher(output).results().toList().getLast().group(1));
    }

    private static List<Reading> readings(Stream<String> rows) {
        return rows.map(FieldParsers::words)
                .flatMap(row -> Stream.of(half(row, false), half(row, true)))
                .toList();
    }

    private static Reading half(List<String> row, boolean inPlace) {
        int time = inPlace ? 9 : 5;
        return new Reading(
                Long.parseLong(row.getFirst()),
                inPlace,
                Double.parseDouble(row.get(time)),
                Double.parseDouble(row.get(time + 1)),
                Double.parseDouble(row.get(time + 2)));
    }

    /** As Python's {@code splitlines} cuts them. */
    private static List<String> lines(String output) {
        return List.of(output.split("\\R|[\\x1c-\\x1e]", -1));
    }

    private static int lastWith(String text, List<String> lines) {
        return IntStream.range(0, lines.size())
                .filter(i -> lines.get(i).contains(text))
                .max()
                .orElseThrow();
    }

    private static boolean startsWithDigit(String line) {
        return !line.isBlank() && Character.isDigit(line.strip().charAt(0));
    }

    private static List<String> words(String line) {
        return List.of(line.strip().split("\\s+", -1));
    }
}
