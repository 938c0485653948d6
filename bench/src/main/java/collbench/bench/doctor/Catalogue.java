package collbench.bench.doctor;

import java.util.Map;
import java.util.function.Predicate;

/**
 * The variables that an installed library says that it reads.
 *
 * @param library with its version, such as "UCX 1.16.0"
 * @param owns the names that nobody else would read, so that one of them that is not in {@code variables} does nothing
 */
record Catalogue(String library, Predicate<String> owns, Map<String, Syntax> variables) {}
