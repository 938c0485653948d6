package collbench.bench.testing;

import collbench.bench.cli.Main;
import collbench.core.ExitStatus;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;

/** Runs a command that needs no ranks in the test's own JVM. */
public final class InProcess {
    private InProcess() {}

    public static Outcome bench(Object... words) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        ExitStatus status = Main.run(
                Arrays.stream(words).map(Object::toString).toList(), new PrintWriter(out), new PrintWriter(err));
        return new Outcome(status.code(), out.toString(), err.toString());
    }
}
