package collbench.core.result;

import collbench.core.Named;
import java.util.Locale;

/** How a run ended. */
public enum Status implements Named {
    OK,
    WRONG_DATA,
    TIMEOUT,
    ERROR,
    /** Saved while the run was going, and never replaced by a final result. */
    INCOMPLETE;

    @Override
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
