package collbench.core;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** Finds the name that somebody meant to type. */
public final class Spelling {
    private Spelling() {}

    /** The nearest of {@code names}, if it takes at most {@code mostEdits} to get there. Case does not count. */
    public static Optional<String> nearest(String typed, Collection<String> names, int mostEdits) {
        return names.stream()
                .filter(name ->
                        Math.abs(name.length() - typed.length()) <= mostEdits && edits(typed, name) <= mostEdits)
                .min(Comparator.<String>comparingInt(name -> edits(typed, name)).thenComparing(name -> name));
    }

    /** Such as "; did you mean 'check'?", or else nothing. Longer words can bear two slips. */
    public static String hint(String typed, Collection<String> names) {
        return nearest(typed, names, typed.length() > 5 ? 2 : 1)
                .map(name -> "; did you mean '" + name + "'?")
                .orElse("");
    }

    /** Letters to add, drop or change, and neighbours to swap. */
    private static int edits(String one, String other) {
        char[] a = one.toUpperCase(Locale.ROOT).toCharArray();
        char[] b = other.toUpperCase(Locale.ROOT).toCharArray();
        int[][] cost = new int[a.length + 1][b.length + 1];
        for (int i = 0; i <= a.length; i++) {
            for (int j = 0; j <= b.length; j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                cost[i][j] = Math.min(
                        Math.min(cost[i - 1][j], cost[i][j - 1]) + 1,
                        cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1));
                if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                    cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
                }
            }
        }
        return cost[a.length][b.length];
    }
}
