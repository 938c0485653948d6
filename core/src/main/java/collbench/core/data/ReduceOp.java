package collbench.core.data;

import collbench.core.Named;
import java.util.Locale;

/** The reductions, in nccl-tests' order. {@code AVG} is the sum divided by the rank count, truncated for integers. */
public enum ReduceOp implements Named {
    SUM,
    PROD,
    MAX,
    MIN,
    AVG;

    @Override
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
