package collbench.bench.cli;

import collbench.bench.engine.RunListener;
import collbench.bench.results.ResultJson;
import collbench.core.ExitStatus;
import collbench.core.host.Libc;
import collbench.core.result.Finding;
import collbench.core.result.RunResult;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.function.Supplier;

/**
 * {@code --output -}. Standard output leads to standard error, for the libraries too. So the JSON is all
 * that a reader gets.
 */
final class JsonOnStandardOutput implements RunListener {
    private static final int STANDARD_INPUT = 0;
    private static final int STANDARD_OUTPUT = 1;
    private static final int STANDARD_ERROR = 2;

    private final int original = (int) Libc.call("dup", STANDARD_OUTPUT);
    private volatile boolean keepsResult;

    JsonOnStandardOutput() {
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
        // The libraries may still be writing to descriptor 1. Java can name only two others, and no run reads its
        // input.
        Libc.call("dup2", original, STANDARD_INPUT);
        try {
            ResultJson.write(result, new FileOutputStream(FileDescriptor.in));
        } catch (IOException e) {
            throw Main.standardOutputFailed();
        }
    }
}
