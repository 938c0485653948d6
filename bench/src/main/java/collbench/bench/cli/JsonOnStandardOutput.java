package collbench.bench.cli;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import collbench.bench.engine.RunListener;
import collbench.bench.results.ResultJson;
import collbench.core.ExitStatus;
import collbench.core.host.Libc;
import collbench.core.result.Finding;
import collbench.core.result.RunResult;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * {@code --output -}. Standard output leads to standard error, for the libraries too. So the JSON is all
 * that a reader gets.
 */
final class JsonOnStandardOutput implements RunListener {

    private static final int STANDARD_OUTPUT = 1;
    private static final int STANDARD_ERROR = 2;

    private final int original = (int) Libc.call("dup", STANDARD_OUTPUT);
    private final Function<RunResult, List<RunResult>> runsOf;
    private volatile boolean keepsResult;

    JsonOnStandardOutput(Function<RunResult, List<RunResult>> runsOf) {
        this.runsOf = runsOf;
        Libc.call("dup2", STANDARD_ERROR, STANDARD_OUTPUT);
    }

    @Override
    public void started(Supplier<RunResult> soFar) {
        keepsResult = true;
    }

    @Override
    public void ending(RunResult result) {
        if (!keepsResult || Finding.exitStatus(result.allFindings()) == ExitStatus.BAD_INPUT) {
            return;
        }
        Forwarding.undisturbed(result, () -> print(runsOf.apply(result)));
    }

    private void print(List<RunResult> runs) {
        ByteArrayOutputStream json = new ByteArrayOutputStream();
        try (Arena arena = Arena.ofConfined()) {
            ResultJson.write(runs, json);
            // Java can name only the three standard descriptors, and the libraries may be using each of them.
            long address = arena.allocateFrom(JAVA_BYTE, json.toByteArray()).address();
            for (long done = 0; done < json.size(); ) {
                long written = Libc.call("write", original, address + done, json.size() - done);
                if (written <= 0) {
                    throw Main.standardOutputFailed();
                }
                done += written;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
