package collbench.core.result;

import collbench.core.Named;
import java.util.List;
import java.util.Locale;

/** What a run comes to. */
public enum Verdict implements Named {
    PASS,
    FAIL,
    /** The data supports neither. */
    UNKNOWN;

    public static Verdict of(List<Finding> findings) {
        return findings.isEmpty()
                ? PASS
                : findings.stream().allMatch(finding -> finding.kind() == Finding.Kind.NOT_JUDGED) ? UNKNOWN : FAIL;
    }

    @Override
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
