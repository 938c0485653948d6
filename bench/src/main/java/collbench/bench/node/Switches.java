package collbench.bench.node;

import collbench.bench.text.HostNames;
import collbench.core.BenchException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** The switches that a file describes, with what hangs on each. Letter case does not count. */
final class Switches {
    private static final Pattern HOST = Pattern.compile("\\w[\\w.-]*");

    private static final class Switch {
        final String name;
        final int line;
        final List<String> children = new ArrayList<>();
        final List<Switch> parents = new ArrayList<>();
        int level;

        Switch(String name, int line) {
            this.name = name;
            this.line = line;
        }
    }

    private final Map<String, Switch> byName = new LinkedHashMap<>();
    private final Map<String, List<Switch>> leavesOfHost = new HashMap<>();
    private final Map<String, Set<String>> hostsByShorterName = new HashMap<>();

    static BenchException malformed(long line, String cause) {
        return BenchException.badInput("line " + line + ": " + cause);
    }

    boolean has(String name) {
        return byName.containsKey(name.toLowerCase(Locale.ROOT));
    }

    /** Both lists may have ranges. */
    void add(int line, String name, String hosts, String children) {
        Switch added = byName.computeIfAbsent(name.toLowerCase(Locale.ROOT), _ -> new Switch(name, line));
        try {
            added.children.addAll(HostNames.expand(children));
            for (String host : HostNames.expand(hosts)) {
                if (!HOST.matcher(host).matches()) {
                    throw BenchException.badInput("'" + host + "' is not a host such as gpu01 or gpu[01-04]");
                }
                String key = host.toLowerCase(Locale.ROOT).replaceFirst("\\.$", "");
                leavesOfHost.computeIfAbsent(key, _ -> new ArrayList<>()).add(added);
                HostNames.forms(key)
                        .forEach(form -> hostsByShorterName
                                .computeIfAbsent(form, _ -> new TreeSet<>())
                                .add(key));
            }
        } catch (BenchException e) {
            throw malformed(line, e.getMessage());
        }
    }

    /** Once all are added, since a switch may be named before it is described. */
    void connect() {
        if (leavesOfHost.isEmpty()) {
            throw BenchException.badInput("it puts no host on a switch");
        }
        for (Switch parent : byName.values()) {
            for (String name : parent.children) {
                Switch child = byName.get(name.toLowerCase(Locale.ROOT));
                if (child == null) {
                    throw malformed(parent.line, "no line describes the switch " + name);
                }
                child.parents.add(parent);
            }
        }
        byName.values().forEach(each -> raiseParents(each, new HashSet<>()));
    }

    /** From the leaf up; empty if the file lacks the host. */
    List<String> above(String host) {
        Map<Integer, Set<String>> byLevel = new TreeMap<>();
        leaves(host).forEach(leaf -> climb(leaf, byLevel));
        return byLevel.values().stream().map(names -> String.join(",", names)).toList();
    }

    /** A name stands for itself with more or less of its domain, but not for one in another domain. */
    private List<Switch> leaves(String host) {
        Set<String> longer = hostsByShorterName.getOrDefault(host.toLowerCase(Locale.ROOT), Set.of());
        String listed = HostNames.forms(host)
                .filter(leavesOfHost::containsKey)
                .findFirst()
                .orElse("");
        if (listed.isEmpty() && longer.size() > 1) {
            throw BenchException.badInput("the job's host " + host + " could be " + String.join(" or ", longer));
        }
        return leavesOfHost.getOrDefault(listed.isEmpty() ? String.join("", longer) : listed, List.of());
    }

    private static void raiseParents(Switch child, Set<Switch> beneath) {
        if (!beneath.add(child)) {
            throw malformed(child.line, "the switch " + child.name + " is beneath itself");
        }
        for (Switch parent : child.parents) {
            if (parent.level <= child.level) {
                parent.level = child.level + 1;
                raiseParents(parent, beneath);
            }
        }
        beneath.remove(child);
    }

    private static void climb(Switch from, Map<Integer, Set<String>> byLevel) {
        if (byLevel.computeIfAbsent(from.level, _ -> new TreeSet<>()).add(from.name)) {
            from.parents.forEach(parent -> climb(parent, byLevel));
        }
    }
}
