package collbench.core;

import static java.util.Objects.requireNonNull;

/** A failure that the user can act on. It is shown as its one-line message, never as a stack trace. */
public class BenchException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ExitStatus status;

    public BenchException(ExitStatus status, String message) {
        super(message);
        this.status = status;
    }

    public static BenchException badInput(String message) {
        return new BenchException(ExitStatus.BAD_INPUT, message);
    }

    public static BenchException badEnvironment(String message) {
        return new BenchException(ExitStatus.BAD_ENVIRONMENT, message);
    }

    public ExitStatus status() {
        return status;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
