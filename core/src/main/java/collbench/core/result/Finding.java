package collbench.core.result;

import collbench.core.BenchException;
import collbench.core.ExitStatus;
import collbench.core.Named;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** A reason why a run does not pass. */
public record Finding(Kind kind, String text) {
    /** The gravest first. Of a run's findings, the gravest gives the exit status. */
    public enum Kind implements Named {
        TIMEOUT(ExitStatus.TIMEOUT),
        BAD_INPUT(ExitStatus.BAD_INPUT),
        ERROR(ExitStatus.BAD_ENVIRONMENT),
        /** The run is still going, or was ended from outside. A signal has an exit status of its own. */
        INTERRUPTED(ExitStatus.BAD_ENVIRONMENT),
        WRONG_DATA(ExitStatus.WRONG_DATA),
        /** {@code NCCL_TESTS_MIN_BW}, with the status that nccl-tests gives. */
        BELOW_MIN_BW(ExitStatus.WRONG_DATA),
        WRITE_FAILED(ExitStatus.BAD_ENVIRONMENT),
        /** {@code --min-busbw}. */
        BELOW_FLOOR(ExitStatus.FINDING),
        SLOW(ExitStatus.FINDING),
        /** A link's error counters moved, or a GPU's memory had an error that it could not correct. */
        HARDWARE_ERRORS(ExitStatus.FINDING),
        STALL(ExitStatus.FINDING),
        DRIFT(ExitStatus.FINDING),
        /** What {@code doctor} finds, or a GPU's link that is down. */
        FAULT(ExitStatus.FINDING),
        NOT_JUDGED(ExitStatus.TOO_LITTLE_HISTORY);

        private final ExitStatus exitStatus;

        Kind(ExitStatus exitStatus) {
            this.exitStatus = exitStatus;
        }

        @Override
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Of a failure that ends the run. */
    public static Finding of(BenchException failure) {
        Kind kind = switch (failure.status()) {
            case TIMEOUT -> Kind.TIMEOUT;
            case BAD_INPUT -> Kind.BAD_INPUT;
            case WRONG_DATA -> Kind.WRONG_DATA;
            default -> Kind.ERROR;
        };
        return new Finding(kind, failure.getMessage());
    }

    public static ExitStatus exitStatus(List<Finding> findings) {
        return findings.stream()
                .map(Finding::kind)
                .min(Comparator.naturalOrder())
                .map(kind -> kind.exitStatus)
                .orElse(ExitStatus.OK);
    }
}
