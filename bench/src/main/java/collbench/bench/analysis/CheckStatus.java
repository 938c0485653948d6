package collbench.bench.analysis;

import collbench.core.ExitStatus;
import collbench.core.Named;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** The outcome of a check, from the best to the worst. */
public enum CheckStatus implements Named {
    PASS,
    IMPROVEMENT,
    TOO_LITTLE_HISTORY,
    /** The history is too noisy to show even a large slowdown, or the run itself came to no verdict. */
    CANNOT_TELL,
    REGRESSION,
    /** The run failed, lacks points that it used to have, or is under a floor. */
    FAILED,
    WRONG_DATA;

    @Override
    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String words() {
        return label().replace('_', ' ');
    }

    public boolean isBad() {
        return compareTo(REGRESSION) >= 0;
    }

    public boolean isUndecided() {
        return exitStatus() == ExitStatus.TOO_LITTLE_HISTORY;
    }

    public ExitStatus exitStatus() {
        return switch (this) {
            case PASS, IMPROVEMENT -> ExitStatus.OK;
            case TOO_LITTLE_HISTORY, CANNOT_TELL -> ExitStatus.TOO_LITTLE_HISTORY;
            case REGRESSION, FAILED -> ExitStatus.FINDING;
            case WRONG_DATA -> ExitStatus.WRONG_DATA;
        };
    }

    public static CheckStatus worstOf(List<Judgement> judgements) {
        return judgements.stream()
                .map(Judgement::verdict)
                .max(Comparator.naturalOrder())
                .orElse(PASS);
    }
}
