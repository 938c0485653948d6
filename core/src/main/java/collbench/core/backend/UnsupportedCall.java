package collbench.core.backend;

import collbench.core.BenchException;
import collbench.core.ExitStatus;

/** The library has no way to do this call with the settings in force. Nothing was started, and other calls may work. */
public final class UnsupportedCall extends BenchException {
    private static final long serialVersionUID = 1L;

    public UnsupportedCall(String message) {
        super(ExitStatus.BAD_ENVIRONMENT, message);
    }
}
