package collbench.bench.results;

import static java.nio.charset.StandardCharsets.UTF_8;

import collbench.core.BenchException;
import collbench.core.Sizes;
import collbench.core.result.RunResult;
import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the runs in a file, whichever tool wrote it. The content decides the format, never the name. */
public final class ResultFiles {
    static final long MAX_BYTES = 1L << 30;
    private static final int HEAD_BYTES = 256;
    private static final Pattern JSON_START = Pattern.compile("\uFEFF?\\s*(\\[\\s*)?\\{\\s*\"");

    private ResultFiles() {}

    /**
     * Returns at least one run, in the order of the file.
     *
     * @throws BenchException naming the file, if it cannot be read or holds no benchmark's output
     */
    public static List<RunResult> read(Path file, Hints hints) {
        return read(file, hints, true);
    }

    /** As {@link #read}, but faster, and with no more of each point than a verdict needs. */
    public static List<RunResult> skim(Path file, Hints hints) {
        return read(file, hints, false);
    }

    private static List<RunResult> read(Path file, Hints hints, boolean inFull) {
        try {
            if (Files.isDirectory(file)) {
                throw BenchException.badInput("it is a folder, not a file");
            }
            checkSize(Files.size(file));
            List<RunResult> runs = parse(file, inFull);
            if (runs.isEmpty()) {
                throw BenchException.badInput(
                        "not the output of collbench, nccl-tests, rccl-tests or OSU (as text or JSON, in UTF-8)");
            }
            return runs.stream().map(hints::complete).toList();
        } catch (BenchException e) {
            throw BenchException.badInput(file + ": " + e.getMessage());
        } catch (IOException e) {
            throw BenchException.badInput(file + ": " + reason(e));
        }
    }

    /** Why a file could not be read, in one line. */
    public static String reason(IOException failure) {
        return switch (failure) {
            case NoSuchFileException _ -> "no such file";
            case AccessDeniedException _ -> "permission denied";
            case JsonProcessingException json ->
                "damaged JSON"
                        + (json.getLocation() == null
                                ? ""
                                : " at line " + json.getLocation().getLineNr()) + ": "
                        + json.getOriginalMessage().lines().findFirst().orElse("");
            default -> String.valueOf(failure.getMessage());
        };
    }

    static void checkSize(long bytes) {
        if (bytes > MAX_BYTES) {
            throw BenchException.badInput("larger than the limit of " + Sizes.format(MAX_BYTES));
        }
    }

    private static List<RunResult> parse(Path file, boolean inFull) throws IOException {
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file))) {
            in.mark(HEAD_BYTES);
            String head = new String(in.readNBytes(HEAD_BYTES), UTF_8);
            in.reset();
            if (head.isEmpty()) {
                throw BenchException.badInput("it is empty");
            }
            if (JSON_START.matcher(head).lookingAt()) {
                return JsonLogs.read(in, inFull);
            }
            if (head.startsWith(RcclCsv.START)) {
                return RcclCsv.read(in);
            }
            NcclTestsLog nccl = new NcclTestsLog();
            OsuLog osu = new OsuLog();
            LogLines.read(new InputStreamReader(in, UTF_8), line -> {
                nccl.accept(line);
                osu.accept(line);
            });
            return Stream.concat(nccl.finish().stream(), osu.finish().stream())
                    .sorted(Comparator.comparingLong(ParsedRun::firstLine))
                    .map(ParsedRun::build)
                    .toList();
        }
    }
}
