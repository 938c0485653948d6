package collbench.bench.results;

import static java.nio.charset.StandardCharsets.UTF_8;

import collbench.core.BenchException;
import collbench.core.result.RunResult;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.zip.ZipException;

/**
 * Reads the runs in a file, whichever tool wrote it. The content decides the format, never the name. Any number of
 * threads may read at once.
 */
public final class ResultFiles {
    public static final Path STANDARD_INPUT = Path.of("-");

    static final String NO_RESULT = "not the output of collbench (its JSON, or a sweep's table or CSV), nccl-tests,"
            + " rccl-tests, OSU or Intel MPI Benchmarks (as text, CSV or JSON, in UTF-8)";
    private static final int HEAD_BYTES = 4096;
    private static final Pattern JSON_START = Pattern.compile("\uFEFF?\\s*(\\[\\s*)?\\{\\s*\"");

    /** As text or Markdown. It has neither the set-up nor exact sizes. */
    private static final Pattern REPLAY_TABLE = Pattern.compile("Collective[ |]+Type[ |]+Groups[ |]+Size[ |]+Calls");

    private ResultFiles() {}

    /**
     * Returns at least one run, in the order of the file.
     *
     * @throws BenchException naming the file, if it cannot be read or holds no benchmark's output
     */
    public static List<RunResult> read(Path file, Hints hints) {
        return read(file, hints, true);
    }

    /** As {@link #read}, but faster: with no port counters, and no more of each point than a verdict needs. */
    public static List<RunResult> skim(Path file, Hints hints) {
        return read(file, hints, false);
    }

    private static List<RunResult> read(Path file, Hints hints, boolean inFull) {
        try (InputStream in = LimitedInput.open(file)) {
            return parse(in, inFull).stream().map(hints::complete).toList();
        } catch (BenchException e) {
            throw BenchException.badInput(nameOf(file) + ": " + e.getMessage());
        } catch (IOException e) {
            throw BenchException.badInput(nameOf(file) + ": " + reason(e));
        }
    }

    public static String nameOf(Path file) {
        return file.equals(STANDARD_INPUT) ? "standard input" : file.toString();
    }

    /** Why a file could not be read, in one line. */
    public static String reason(IOException failure) {
        return switch (failure) {
            case NoSuchFileException _ -> "no such file";
            case AccessDeniedException _ -> "permission denied";
            case EOFException _ -> "the gzip data is cut short";
            case ZipException zip -> "damaged gzip data: " + zip.getMessage();
            case StreamConstraintsException limit ->
                "JSON past a limit: " + limit.getOriginalMessage().replaceFirst(", from `.*`", "");
            case JsonProcessingException json ->
                "damaged JSON"
                        + (json.getLocation() == null
                                ? ""
                                : " at line " + json.getLocation().getLineNr()) + ": "
                        + json.getOriginalMessage().lines().findFirst().orElse("");
            default -> String.valueOf(failure.getMessage());
        };
    }

    static List<RunResult> parse(InputStream source, boolean inFull) throws IOException {
        try (LimitedInput in = LimitedInput.of(source)) {
            String head = new String(in.peek(HEAD_BYTES), UTF_8);
            if (head.isEmpty()) {
                throw BenchException.badInput("it is empty");
            }
            boolean replayTable = REPLAY_TABLE.matcher(head).find();
            Optional<Character> separator = replayTable ? Optional.empty() : CsvTable.separator(head);
            List<RunResult> runs;
            if (JSON_START.matcher(head).lookingAt()) {
                runs = JsonLogs.read(in, inFull);
            } else if (separator.isPresent()) {
                runs = readCsv(CsvTable.read(in, separator.get()));
            } else {
                runs = TextLog.read(in);
            }
            if (runs.isEmpty()) {
                throw BenchException.badInput(
                        replayTable
                                ? "it is the table that replay prints, which holds too little; give the JSON that replay saves with --output FILE.json"
                                : NO_RESULT);
            }
            return runs;
        }
    }

    private static List<RunResult> readCsv(List<CsvTable> tables) {
        if (tables.stream().anyMatch(table -> table.has("speed_ratio") && table.has("reference"))) {
            throw BenchException.badInput("it is the CSV of a comparison, which holds means and no runs");
        }
        List<RunResult> runs = tables.stream()
                .flatMap(table -> (table.has("busbw") || table.has("numcycle")
                                ? RcclCsv.read(table)
                                : PointCsv.read(table))
                        .stream())
                .toList();
        if (runs.isEmpty()) {
            throw BenchException.badInput("the CSV has no rows");
        }
        return runs;
    }
}
