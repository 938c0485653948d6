package collbench.bench.doctor;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the name that somebody meant to type. */
final class Spelling {
    private Spelling() {}

    /** The nearest of {@code names}, if it takes at most {@code mostEdits} to get there. Case does not count. */
    static Optional<String> nearest(String typed, Collection<String> names, int mostEdits) {
        return names.stream()
                .filter(name ->
                        Math.abs(name.length() - typed.length()) <= mostEdits && edits(typed, name) <= mostEdits)
                .min(Comparator.<String>comparingInt(name -> edits(typed, name)).thenComparing(name -> name));
    }

    /**
     * For a name that no library's prefix claims. UCC_TLS is one letter from UCX_TLS and sound, so the prefix must have
     * the very same letters, as NCLL and UXC do, and the rest must be right.
     */
    static Optional<String> withGarbledPrefix(String typed, Collection<String> names) {
        String[] parts = typed.split("_", 2);
        return names.stream()
                .filter(name -> parts.length == 2
                        && name.substring(name.indexOf('_') + 1).equalsIgnoreCase(parts[1])
                        && letters(name.substring(0, name.indexOf('_'))).equals(letters(parts[0])))
                .min(Comparator.naturalOrder());
    }

    private static Set<Integer> letters(String word) {
        return word.toUpperCase(Locale.ROOT).chars().boxed().collect(Collectors.toSet());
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
