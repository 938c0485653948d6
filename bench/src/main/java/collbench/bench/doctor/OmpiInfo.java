package collbench.bench.doctor;

import static collbench.bench.doctor.Fault.show;

import collbench.core.Spelling;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An Open MPI as {@code ompi_info --all --parsable} describes it: its components, and its parameters with their types. */
final class OmpiInfo {
    private static final String PREFIX = "OMPI_MCA_";
    /** From 5.0 on, mpirun hands these to its runtime, and {@code ompi_info} does not list them. */
    private static final String OF_THE_RUNTIME =
            "(errmgr|filem|grpcomm|hwloc|iof|odls|oob|pmix|rmaps|rml|rtc|schizo|state|gds|psec|ptl)(_.*)?";

    private static final Syntax NUMBER =
            new Syntax(Syntax.INTEGER.description(), Syntax.INTEGER.regex() + "([kmg]b?)?");
    private static final Syntax SWITCH =
            new Syntax("true or false", "true|false|t|f|yes|no|y|n|enabled|disabled|-?\\d+");
    /** A switch that has no {@code auto} is read in lower case only. */
    private static final Syntax BOOL = new Syntax("true or false, in lower case", "(?-i:" + SWITCH.regex() + ")");

    private static final Pattern UCX_PREFIX = Pattern.compile("--with-ucx=(/[^' ]+)");

    private final Map<String, Set<String>> components = new HashMap<>();
    /** For each parameter, the lines under each of its fields, such as {@code type}. */
    private final Map<String, Map<String, List<String>>> parameters = new HashMap<>();

    private String version = "";
    private String configuration = "";

    private OmpiInfo() {}

    static Optional<OmpiInfo> of(List<String> lines) {
        OmpiInfo info = new OmpiInfo();
        lines.forEach(info::read);
        return Optional.of(info).filter(_ -> !info.parameters.isEmpty());
    }

    private void read(String line) {
        // Such as "mca:btl:tcp:param:btl_tcp_links:type:int".
        String[] fields = line.split(":", 7);
        if (line.startsWith("ompi:version:full:")) {
            version = fields[3];
        } else if (line.startsWith("config:cli:")) {
            configuration = line;
        } else if (line.startsWith("mca:") && fields.length > 4 && fields[3].equals("version")) {
            components.computeIfAbsent(fields[1], _ -> new TreeSet<>()).add(fields[2]);
        } else if (line.startsWith("mca:") && fields.length == 7 && fields[3].equals("param")) {
            parameters
                    .computeIfAbsent(fields[4], _ -> new HashMap<>())
                    .computeIfAbsent(fields[5], _ -> new ArrayList<>())
                    .add(fields[6]);
        }
    }

    Catalogue catalogue() {
        Map<String, Syntax> variables = new HashMap<>();
        for (String name : parameters.keySet()) {
            variables.put(PREFIX + name, syntax(name));
            field(name, "synonym").forEach(other -> variables.putIfAbsent(PREFIX + last(other), syntax(name)));
        }
        return new Catalogue(library(), name -> name.matches(PREFIX + "(?!" + OF_THE_RUNTIME + "$).*"), variables);
    }

    /** Where the UCX that it was built with is installed, if it was told. */
    Stream<Path> ucxPrefix() {
        return UCX_PREFIX.matcher(configuration).results().map(match -> Path.of(match.group(1)));
    }

    boolean builtFor(String gpuMemory) {
        return own("mpi_built_with_" + gpuMemory + "_support").equals("true")
                || installed("accelerator").contains(gpuMemory);
    }

    /** Which point-to-point layers it may choose from, and who said so. */
    String layers(Map<String, String> settings) {
        String asked = value("pml", settings);
        List<String> left = Stream.of("ucx", "cm", "ob1")
                .filter(pml -> mayUse("pml", pml, settings))
                .toList();
        String source =
                settings.containsKey(PREFIX + "pml") ? "the environment" : String.join("", field("pml", "source"));
        return (left.size() > 1 ? "the first that finds its hardware of " : "")
                + (left.isEmpty() ? "none" : String.join(", ", left))
                + (asked.isEmpty()
                        ? ""
                        : " (pml=" + asked + ", from " + source.replaceFirst("file \\((.*)\\)", "$1") + ")");
    }

    /** Whether the settings keep it off every fast network, as where it only starts a job of NCCL's. */
    boolean keptToTcp(Map<String, String> settings) {
        String asked = value("btl", settings);
        return !asked.isEmpty()
                && !asked.startsWith("^")
                && List.of("self", "sm", "vader", "tcp").containsAll(items(asked))
                && items(asked).contains("tcp")
                && !mayUse("pml", "ucx", settings);
    }

    /** The faults of settings whose names and syntax are right. */
    List<Fault> check(Map<String, String> settings) {
        List<Fault> findings = new ArrayList<>();
        settings.forEach((variable, value) -> {
            String name = variable.replaceFirst("^" + PREFIX, "");
            if (components.containsKey(name)) {
                checkSelection(name, value).ifPresent(findings::add);
            } else if (name.matches("coll_tuned_(\\w+_algorithm|dynamic_rules_filename)")
                    && !value.matches("|0|ignore")
                    && isOff(value("coll_tuned_use_dynamic_rules", settings))) {
                findings.add(new Fault(
                        variable,
                        show(variable, value) + " does nothing while dynamic rules are off",
                        "set " + PREFIX + "coll_tuned_use_dynamic_rules=1"));
            } else if (name.equals("btl_tcp_if_exclude")
                    && !value.isEmpty()
                    && !value("btl_tcp_if_include", settings).isEmpty()) {
                findings.add(new Fault(
                        variable,
                        show(variable, value) + " turns Open MPI's TCP off, since btl_tcp_if_include is set too",
                        "set only one of the two"));
            } else if (name.matches("(opal|mpi)_cuda_support") && !isOff(value) && !builtFor("cuda")) {
                findings.add(new Fault(
                        variable,
                        show(variable, value) + " keeps MPI from starting, since " + library()
                                + " was built without CUDA",
                        "unset it, or load an Open MPI that was built with --with-cuda"));
            }
        });
        return findings;
    }

    /** To leave out a component that is not there does no harm, unless another was meant. */
    private Optional<Fault> checkSelection(String framework, String value) {
        String variable = PREFIX + framework;
        Set<String> installed = installed(framework);
        if (items(value).stream().anyMatch(item -> item.contains("^"))) {
            return Optional.of(new Fault(
                    variable,
                    show(variable, value) + " is malformed: a ^ may stand only in front, and holds for the whole list",
                    "either name the components to use, or write ^ once and then those to leave out"));
        }
        return items(value).stream()
                .filter(item -> !installed.contains(item) && !(item.equals("vader") && installed.contains("sm")))
                .filter(item -> !value.startsWith("^")
                        || (item.length() > 3
                                && Spelling.nearest(item, installed, 1).isPresent()))
                .findFirst()
                .map(item -> new Fault(
                        variable,
                        show(variable, value) + " names the component '" + Fault.visible(item) + "', which " + library()
                                + " does not have",
                        "choose from " + String.join(", ", installed)));
    }

    private Syntax syntax(String name) {
        String type = String.join("", field(name, "type"));
        List<String> words =
                field(name, "enumerator").stream().map(OmpiInfo::last).toList();
        if (type.equals("bool")) {
            return BOOL;
        }
        if (!type.matches("int|size_t|unsigned_.*")) {
            return Syntax.ANY;
        }
        if (words.isEmpty()) {
            return NUMBER;
        }
        if (words.contains("auto") && words.size() <= 3) {
            return Syntax.oneOf(words).or(SWITCH);
        }
        if (name.endsWith("_algorithm")) {
            return Syntax.oneOf(field(name, "enumerator").stream()
                    .flatMap(pair -> Stream.of(pair.split(":")).skip(1))
                    .toList());
        }
        // The words may be flags, which combine; and a verbosity is any number.
        Syntax one = Syntax.oneOf(words).or(NUMBER);
        return new Syntax(one.description(), one.list().regex());
    }

    private boolean mayUse(String framework, String component, Map<String, String> settings) {
        String asked = value(framework, settings);
        return installed(framework).contains(component)
                && (asked.isEmpty() || asked.startsWith("^") != items(asked).contains(component));
    }

    private String library() {
        return "Open MPI " + version;
    }

    private Set<String> installed(String framework) {
        return components.getOrDefault(framework, Set.of());
    }

    private String value(String name, Map<String, String> settings) {
        return settings.getOrDefault(PREFIX + name, own(name));
    }

    /** The default, or what the installation's files say. */
    private String own(String name) {
        return String.join("", field(name, "value"));
    }

    private List<String> field(String name, String field) {
        return parameters.getOrDefault(name, Map.of()).getOrDefault(field, List.of());
    }

    private static List<String> items(String selection) {
        return Stream.of(selection.replaceFirst("^\\^+", "").split(","))
                .filter(item -> !item.isEmpty())
                .toList();
    }

    private static boolean isOff(String value) {
        return value.matches("(?i)0|f|false|n|no|disabled|");
    }

    private static String last(String fields) {
        return fields.substring(fields.lastIndexOf(':') + 1);
    }
}
