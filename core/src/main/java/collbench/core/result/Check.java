package collbench.core.result;

import static java.util.Objects.requireNonNull;

import collbench.core.Named;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One bandwidth that {@code certify} measured, and what it was held against. Bandwidths are of one direction: what a host
 * receives, or in a host alone what each rank receives.
 *
 * @param name such as "pair", "bisection" or "switch leaf1"
 * @param measuredGbS the best of the first measurement and the retests
 * @param expectedFrom where the expected figure came from, or why there is none
 * @param passed null where that cannot be told
 * @param note why it cannot be told, or which slow host explains a failure
 */
public record Check(
        Scope scope,
        String name,
        List<String> hosts,
        String collective,
        long bytes,
        double measuredGbS,
        @Nullable Double expectedGbS,
        String expectedFrom,
        @Nullable Boolean passed,
        int retests,
        @Nullable String note) {
    public enum Scope implements Named {
        HOST,
        PAIR,
        SWITCH,
        /** The bisection too. */
        ALL;

        @Override
        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public Check {
        Stream.of(scope, name, collective, expectedFrom).forEach(part -> requireNonNull(part, "a check lacks a field"));
        hosts = List.copyOf(hosts);
    }

    public Verdict verdict() {
        return passed == null ? Verdict.UNKNOWN : passed ? Verdict.PASS : Verdict.FAIL;
    }

    /** The measured figure over the expected one; NaN if there is none. */
    public double efficiency() {
        return expectedGbS == null ? Double.NaN : measuredGbS / expectedGbS;
    }

    /** Such as "pair node1, node2" or "bisection". No two checks of a run have the same. */
    public String title() {
        return scope == Scope.HOST || scope == Scope.PAIR ? name + " " + String.join(", ", hosts) : name;
    }

    /** The checks that are summed up together have the same. */
    public String kind() {
        return scope == Scope.ALL ? name : scope.label();
    }

    public Check withNote(String text) {
        return new Check(
                scope, name, hosts, collective, bytes, measuredGbS, expectedGbS, expectedFrom, passed, retests, text);
    }

    public Check afterRetests(int count) {
        return new Check(
                scope, name, hosts, collective, bytes, measuredGbS, expectedGbS, expectedFrom, passed, count, note);
    }
}
