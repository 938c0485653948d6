package collbench.bench.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The common variables of {@code variables.txt}, for what an installed library cannot tell, and where there is none. */
final class Documented {
    static final Map<String, Syntax> VARIABLES = read();

    private Documented() {}

    private static Map<String, Syntax> read() {
        Map<String, Syntax> variables = new HashMap<>();
        Syntax syntax = Syntax.ANY;
        try (InputStream in = requireNonNull(Documented.class.getResourceAsStream("variables.txt"))) {
            for (String line : new String(in.readAllBytes(), UTF_8).lines().toList()) {
                if (line.startsWith(" ")) {
                    List<String> words = List.of(line.strip().split(" "));
                    for (String rest : words.subList(1, words.size())) {
                        variables.put(words.getFirst() + rest, syntax);
                    }
                } else if (line.matches("[^#].*")) {
                    syntax = syntax(line);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Map.copyOf(variables);
    }

    private static Syntax syntax(String heading) {
        String[] parts = heading.split(": ", 2);
        return switch (parts[0]) {
            case "text" -> Syntax.ANY;
            case "integer" -> Syntax.INTEGER;
            case "one of" -> Syntax.oneOf(List.of(parts[1].split(" ")));
            case "list of" -> Syntax.oneOf(List.of(parts[1].split(" "))).list();
            default -> new Syntax(parts[0], parts[1]);
        };
    }
}
