package collbench.bench.results;

import static java.nio.charset.StandardCharsets.UTF_8;

import collbench.core.BenchException;
import collbench.core.result.RunResult;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A history on disk: result files and logs, and a file for each acceptance. Nothing is locked and nothing is rewritten.
 * A new file is named after its content and appears by a rename, so any number of jobs may record at once.
 */
public final class HistoryFolder {
    private static final String ACCEPTANCE_ENDING = ".accepted";

    /** Hidden files, and what people keep beside their results. */
    private static final Pattern NO_RESULT = Pattern.compile("\\..*|README.*|.*\\.(html|xml|prom|csv|hlog|md|png)");

    private static final Pattern DATE_IN_NAME = Pattern.compile("(?<!\\d)(20\\d\\d)-?(0\\d|1[0-2])-?([0-3]\\d)(?!\\d)");
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

    /** When and why the runs of a file were made the norm. */
    public record Accepted(String reason, Instant time) {}

    private final Path folder;

    public HistoryFolder(Path folder) {
        this.folder = folder;
    }

    /** Those that may hold results or acceptances. */
    public List<Path> files() {
        if (!Files.isDirectory(folder)) {
            throw BenchException.badInput("the history " + folder + " is not a folder");
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file ->
                            !NO_RESULT.matcher(file.getFileName().toString()).matches())
                    .filter(Files::isRegularFile)
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw BenchException.badInput("the history " + folder + ": " + ResultFiles.reason(e));
        }
    }

    /** Empty for a file of results. An acceptance is a result file whose runs also say why and when. */
    public static Optional<Accepted> accepted(Path file) {
        if (!file.toString().endsWith(ACCEPTANCE_ENDING)) {
            return Optional.empty();
        }
        try {
            JsonNode accepted =
                    ResultJson.mapper().readTree(file.toFile()).path(0).path("accepted");
            return Optional.of(new Accepted(
                    accepted.path("reason").asText(),
                    Instant.parse(accepted.path("time").asText())));
        } catch (IOException | DateTimeException e) {
            throw BenchException.badInput(file + ": it does not say when it was accepted");
        }
    }

    /**
     * Most logs hold no time. Then a date in the file's name stands in, which survives a copy, or else the file's.
     * Standard input is from now.
     */
    public static Instant timeOf(Path file, List<RunResult> runs) {
        String start = runs.getFirst().startTime();
        if (start != null) {
            return Instant.parse(start);
        }
        if (file.equals(ResultFiles.STANDARD_INPUT)) {
            return Instant.now();
        }
        Matcher date = DATE_IN_NAME.matcher(String.valueOf(file.getFileName()));
        try {
            return date.find()
                    ? LocalDate.parse(date.group(1) + "-" + date.group(2) + "-" + date.group(3))
                            .atStartOfDay(ZoneOffset.UTC)
                            .toInstant()
                    : modified(file);
        } catch (DateTimeException e) {
            return modified(file);
        }
    }

    public static Instant modified(Path file) {
        try {
            return Files.getLastModifiedTime(file).toInstant();
        } catch (IOException e) {
            throw BenchException.badInput(file + ": " + ResultFiles.reason(e));
        }
    }

    public void create() {
        try {
            Files.createDirectories(folder);
        } catch (IOException e) {
            throw BenchException.badInput("cannot create the history folder " + folder);
        }
    }

    /** Where the runs of {@code source} lie in this history, or would once they are recorded. */
    public Path placeOf(Path source, List<RunResult> runs) {
        Path inside = folder.resolve(source.getFileName());
        try {
            if (Files.exists(inside) && Files.isSameFile(source, inside)) {
                return inside;
            }
        } catch (IOException e) {
            throw BenchException.badInput(inside + ": " + ResultFiles.reason(e));
        }
        return namedAfter(source, runs);
    }

    private Path namedAfter(Path source, List<RunResult> runs) {
        return folder.resolve(name(timeOf(source, runs), runs) + ".json");
    }

    /** A night and its retests go into one file. Recording the same runs again changes nothing. */
    public Path record(Path source, List<RunResult> runs, List<RunResult> retests) {
        List<RunResult> all = Stream.concat(runs.stream(), retests.stream()).toList();
        Path place = retests.isEmpty() ? placeOf(source, runs) : namedAfter(source, all);
        if (!Files.exists(place)) {
            AtomicFile.write(place, out -> ResultJson.write(dated(source, all), out));
        }
        return place;
    }

    public Path accept(Path source, List<RunResult> runs, String reason, Instant now) {
        JsonNode json = ResultJson.mapper().valueToTree(dated(source, runs));
        ((ObjectNode) json.get(0)).putObject("accepted").put("reason", reason).put("time", now.toString());
        Path place = folder.resolve(name(now, runs) + ACCEPTANCE_ENDING);
        AtomicFile.write(place, out -> ResultJson.mapper().writeValue(out, json));
        return place;
    }

    private static List<RunResult> dated(Path source, List<RunResult> runs) {
        return runs.stream()
                .map(run -> {
                    RunResult.Builder copy = Runs.copyOf(run);
                    copy.startTime = timeOf(source, List.of(run)).toString();
                    return copy.build();
                })
                .toList();
    }

    private static String name(Instant time, List<RunResult> runs) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            digest.update(time.toString().getBytes(UTF_8));
            digest.update(ResultJson.mapper().writeValueAsBytes(runs));
            return STAMP.format(time) + "-" + HexFormat.of().formatHex(digest.digest(), 0, 6);
        } catch (NoSuchAlgorithmException | IOException e) {
            throw new AssertionError(e);
        }
    }
}
