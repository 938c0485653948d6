package collbench.bench.analysis;

import collbench.core.result.Method;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a run was started, as far as it says. */
public record SweepArguments(
        List<String> words,
        Map<String, String> settings,
        @Nullable Method method) {
    /** The last value of an option that has these names. */
    public Optional<String> option(String... names) {
        Optional<String> value = Optional.empty();
        for (int i = 0; i < words.size(); i++) {
            String word = words.get(i);
            for (String name : names) {
                if (word.equals(name)) {
                    value = words.stream().skip(i + 1L).findFirst();
                } else if (word.startsWith(name.length() == 2 ? name : name + "=")) {
                    value = Optional.of(word.substring(name.length()).replaceFirst("^=", ""));
                }
            }
        }
        return value;
    }
}
