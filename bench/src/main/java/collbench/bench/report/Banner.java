package collbench.bench.report;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * The top of the page: the verdict, or what a comparison comes to.
 *
 * @param tone "good", "bad", "unsure" or "plain"
 * @param target the id of the card that shows what the headline says
 * @param notes small print
 */
record Banner(String tone, String headline, String target, List<Item> items, List<String> notes) {
    /** The id of the place where the cards begin. */
    static final String FIRST_CARD = "cards";

    /** In the order in which they are shown. */
    enum Kind {
        FAILURE,
        FINDING,
        WARNING
    }

    /** {@code target} is a card's id, or empty. */
    record Item(Kind of, String words, String target) {
        String kind() {
            return of.name().toLowerCase(Locale.ROOT);
        }

        boolean linked() {
            return !target.isEmpty();
        }
    }

    /** Items of one kind. A long list is folded, and never cut. */
    record Fold(List<Item> first, List<Item> rest) {
        private static final int SHOWN = 5;

        static Fold of(List<Item> items) {
            int shown = items.size() <= SHOWN + 1 ? items.size() : SHOWN;
            return new Fold(items.subList(0, shown), items.subList(shown, items.size()));
        }

        boolean hasRest() {
            return !rest.isEmpty();
        }

        int restCount() {
            return rest.size();
        }
    }

    /** About the first card. */
    Banner(String tone, String headline, List<String> lines, List<String> warnings) {
        this(
                tone,
                headline,
                FIRST_CARD,
                Stream.concat(
                                lines.stream().map(line -> new Item(Kind.FINDING, line, "")),
                                warnings.stream().map(warning -> new Item(Kind.WARNING, warning, "")))
                        .toList(),
                List.of());
    }

    Banner with(List<Item> more) {
        return new Banner(
                tone,
                headline,
                target,
                Stream.concat(items.stream(), more.stream()).toList(),
                notes);
    }

    List<Fold> lists() {
        return Stream.of(Kind.values())
                .map(kind ->
                        Fold.of(items.stream().filter(item -> item.of == kind).toList()))
                .toList();
    }

    static String capitalised(String words) {
        return words.substring(0, 1).toUpperCase(Locale.ROOT) + words.substring(1);
    }
}
