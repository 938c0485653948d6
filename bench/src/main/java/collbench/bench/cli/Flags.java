package collbench.bench.cli;

import collbench.bench.experiment.sweep.Choice;
import collbench.core.BenchException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Checks on option values that name the flag in their message. */
final class Flags {
    private Flags() {}

    static int inRange(String flag, int value, int lowest, int highest) {
        if (value < lowest || value > highest) {
            String range = highest == Integer.MAX_VALUE ? "at least " + lowest : "from " + lowest + " to " + highest;
            throw BenchException.badInput(flag + " must be " + range + ", not " + value);
        }
        return value;
    }

    static int atLeast(String flag, int value, int lowest) {
        return inRange(flag, value, lowest, Integer.MAX_VALUE);
    }

    static boolean isOn(String flag, int value) {
        return inRange(flag, value, 0, 1) == 1;
    }

    /** By their names, since one of them may not be there yet. */
    static boolean isSameFile(Path one, Path other) {
        try {
            return Files.isSameFile(one, other);
        } catch (IOException notThereYet) {
            return one.toAbsolutePath()
                    .normalize()
                    .equals(other.toAbsolutePath().normalize());
        }
    }

    static void refuseIf(boolean wrong, String message) {
        if (wrong) {
            throw BenchException.badInput(message);
        }
    }

    /** A list such as {@code a,b}, or {@code all}, which may have others beside it. */
    static <T> Choice<T> choose(String text, List<T> all, Function<String, T> byName) {
        List<String> names = List.of(text.split(",", -1));
        List<T> named = names.stream()
                .filter(name -> !name.equals("all"))
                .map(byName)
                .distinct()
                .toList();
        return names.contains("all")
                ? new Choice<>(
                        Stream.concat(all.stream(), named.stream()).distinct().toList(), false)
                : new Choice<>(named, true);
    }
}
