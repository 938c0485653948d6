package collbench.bench.results.trace;

import collbench.bench.results.LimitedInput;
import collbench.bench.results.ResultFiles;
import collbench.core.BenchException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Reads a workload from NCCL or RCCL logs, PyTorch's profiler traces or flight recorder dumps, or CSV files. */
public final class WorkloadFiles {
    private WorkloadFiles() {}

    /**
     * One workload from all of them.
     *
     * @param paths files, folders of them, {@code -} for standard input, or {@code example:NAME}
     * @throws BenchException naming the file, if one cannot be read or none holds a call
     */
    public static JobWorkload read(List<Path> paths) {
        WorkloadReader reader = new WorkloadReader();
        Set<Path> seen = new HashSet<>();
        for (Path file :
                paths.stream().flatMap(path -> filesOf(path, reader).stream()).toList()) {
            if (!seen.add(file.toAbsolutePath().normalize())) {
                continue;
            }
            String name = ResultFiles.nameOf(file);
            try (InputStream in =
                    Examples.isExample(file) ? Examples.open(file) : LimitedInput.open(file, TraceFile.MAX_BYTES)) {
                reader.read(name, in);
            } catch (BenchException e) {
                throw BenchException.badInput(name + ": " + e.getMessage());
            } catch (IOException e) {
                throw BenchException.badInput(name + ": " + ResultFiles.reason(e));
            }
        }
        return reader.finish();
    }

    private static List<Path> filesOf(Path path, WorkloadReader reader) {
        if (!Files.isDirectory(path)) {
            return List.of(path);
        }
        try (Stream<Path> entries = Files.list(path)) {
            List<Path> visible = entries.filter(
                            file -> !file.getFileName().toString().startsWith("."))
                    .sorted()
                    .toList();
            visible.stream().filter(Files::isDirectory).forEach(folder -> reader.skipFolder(folder.toString()));
            List<Path> files = visible.stream().filter(Files::isRegularFile).toList();
            if (files.isEmpty()) {
                throw BenchException.badInput(path + ": the folder has no files");
            }
            return files;
        } catch (IOException e) {
            throw BenchException.badInput(path + ": " + ResultFiles.reason(e));
        }
    }
}
