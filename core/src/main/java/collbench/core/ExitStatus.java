package collbench.core;

import java.util.Arrays;

/** The process's exit status. Scripts depend on the numbers; 4 and 7 are those of nccl-tests. */
public enum ExitStatus {
    OK(0),
    /** A regression, a missed threshold or a fault was found. */
    FINDING(1),
    BAD_INPUT(2),
    BAD_ENVIRONMENT(3),
    TIMEOUT(4),
    /** "Cannot tell", for any reason. */
    TOO_LITTLE_HISTORY(5),
    WRONG_DATA(7);

    private final int code;

    ExitStatus(int code) {
        this.code = code;
    }

    public static ExitStatus of(int code) {
        return Arrays.stream(values())
                .filter(status -> status.code == code)
                .findFirst()
                .orElseThrow();
    }

    public int code() {
        return code;
    }
}
