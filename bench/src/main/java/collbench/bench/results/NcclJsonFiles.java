package collbench.bench.results;

import collbench.core.result.Point;
import collbench.core.result.RunResult;
import collbench.core.result.Status;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The files of {@code -J}. That layout holds one table, so each table takes the next free name of {@code NAME}, {@code
 * NAME.0}, {@code NAME.1}…, just as when nccl-tests' programs run one after another with the same flag.
 */
public final class NcclJsonFiles {
    private final Path requested;
    private final NcclTable.Columns columns;
    private final List<Path> claimed = new ArrayList<>();

    public NcclJsonFiles(Path requested, NcclTable.Columns columns) {
        this.requested = requested;
        this.columns = columns;
    }

    public Path requested() {
        return requested;
    }

    public List<Path> paths() {
        return List.copyOf(claimed);
    }

    public void checkWritable() {
        int attempt = 0;
        while (Files.isRegularFile(candidate(attempt))) {
            attempt++;
        }
        AtomicFile.checkWritable(candidate(attempt));
    }

    public void save(RunResult run) {
        List<List<Point>> tables = tables(run.points());
        boolean ranToTheEnd = run.status() == Status.OK || run.status() == Status.WRONG_DATA;
        for (int i = 0; i < tables.size(); i++) {
            // Made before its name is claimed, so that the name is on an empty file only for an instant.
            byte[] json = NcclJson.render(run, tables.get(i), ranToTheEnd || i < tables.size() - 1, columns);
            if (i == claimed.size()) {
                claimed.add(claimName());
            }
            AtomicFile.write(claimed.get(i), out -> out.write(json));
        }
    }

    /** A run that failed before its first row still gets a file, for the error. */
    private static List<List<Point>> tables(List<Point> points) {
        Map<List<String>, List<Point>> tables = points.stream()
                .collect(Collectors.groupingBy(
                        point -> List.of(point.collective(), point.algorithm()),
                        LinkedHashMap::new,
                        Collectors.toList()));
        return tables.isEmpty() ? List.of(List.of()) : List.copyOf(tables.values());
    }

    /** Creating the file is the test, so that jobs which share a folder never take the same name. */
    private Path claimName() {
        for (int attempt = 0; ; attempt++) {
            try {
                return Files.createFile(candidate(attempt));
            } catch (FileAlreadyExistsException _) {
                // Try the next name.
            } catch (IOException e) {
                throw AtomicFile.cannotWrite(candidate(attempt), e);
            }
        }
    }

    private Path candidate(int attempt) {
        return attempt == 0 ? requested : Path.of(requested + "." + (attempt - 1));
    }
}
