package collbench.core;

import java.util.List;

/** Something that a user picks by name on the command line. */
public interface Named {
    String label();

    /** Finds {@code label}, or refuses it with the list of choices; {@code what} is a noun such as "data type". */
    static <T extends Named> T find(String what, String label, List<T> choices) {
        for (T choice : choices) {
            if (choice.label().equals(label)) {
                return choice;
            }
        }
        List<String> known = choices.stream().map(Named::label).toList();
        throw BenchException.badInput("unknown " + what + " '" + label + "'; choose from " + String.join(", ", known)
                + Spelling.hint(label, known));
    }
}
