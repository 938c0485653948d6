package collbench.core.result;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;

/**
 * What {@code certify} records beside the checks that it judged.
 *
 * @param minEfficiency the share of its expected figure that a check had to reach
 * @param rounds of disjoint groups, the retests included
 * @param unjudged the checks that were measured, and of which it cannot be told whether they pass
 * @param slowHosts those with a fault of their own
 */
public record Certificate(
        double minEfficiency, int rounds, List<Host> inventory, List<Check> unjudged, List<String> slowHosts) {
    /** Its parts are its devices, firmware and versions, by name. */
    public record Host(String name, Map<String, String> parts) {
        public Host {
            requireNonNull(name, "a host lacks its name");
        }
    }

    public Certificate {
        inventory = List.copyOf(inventory);
        unjudged = List.copyOf(unjudged);
        slowHosts = List.copyOf(slowHosts);
    }
}
