package collbench.bench.doctor;

import collbench.bench.engine.LaunchInfo;
import collbench.bench.engine.Request;
import collbench.bench.engine.Selection;
import collbench.bench.engine.Split;
import collbench.bench.node.Port;
import collbench.bench.node.Procfs;
import collbench.bench.node.Sysfs;
import collbench.core.BenchException;
import collbench.core.gpu.NcclSettings;
import collbench.core.host.Libc;
import collbench.core.result.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What one process finds by itself.
 *
 * @param description what is installed, and what each backend would use
 * @param facts those that should be equal on all ranks
 */
record Examination(List<String> description, Map<String, String> facts, List<Fault> findings) {
    static Examination ofThisProcess(Request request) {
        Map<String, String> environment =
                new TreeMap<>(NcclSettings.ofThisProcess("rccl").values());
        environment.putAll(NcclSettings.ofThisProcess("nccl").values());
        Map<String, String> settings = Settings.of(environment);
        // Loading MPI may load UCX, which ends the process over some malformed values.
        settings.keySet().stream().filter(name -> name.startsWith("UCX_")).forEach(Libc::unsetenv);
        Installation installation = new Installation(request.options(), environment);
        Sysfs sysfs = Sysfs.ofThisHost();
        NetworkChecks network = NetworkChecks.of(sysfs, Procfs.networkInterfaces(), Procfs.lockedMemoryLimitBytes());

        List<Fault> findings = new ArrayList<>(new Variables(installation.catalogues).check(environment));
        installation.openMpi.ifPresent(info -> findings.addAll(info.check(without(findings, settings))));
        findings.addAll(Folders.check(without(findings, environment)));
        findings.addAll(network.check(without(findings, settings), installation.libraries.getOrDefault("ucx", "")));
        findings.addAll(installation.findings);
        try {
            Split.from(settings);
        } catch (BenchException malformed) {
            findings.add(Fault.of(malformed.getMessage(), "correct it, or unset it"));
        }
        findings.replaceAll(finding ->
                finding.variable().isEmpty() || System.getenv(finding.variable()) != null ? finding : finding.inFile());
        without(findings, Settings.of(System.getenv())).forEach((name, value) -> Libc.setenv(name, value, false));

        Map<String, String> facts = new TreeMap<>(installation.libraries);
        facts.putAll(sysfs.drivers());
        List<String> description = describe(request, facts, installation, network);
        facts.putAll(settings);
        facts.put("RDMA ports up", network.portsUp());
        return new Examination(description, facts, findings);
    }

    /** One finding for each variable is enough. */
    private static Map<String, String> without(List<Fault> findings, Map<String, String> variables) {
        Map<String, String> rest = new TreeMap<>(variables);
        findings.forEach(finding -> rest.remove(finding.variable()));
        return rest;
    }

    private static List<String> describe(
            Request request, Map<String, String> versions, Installation installation, NetworkChecks network) {
        List<String> lines = new ArrayList<>(List.of("Installed"));
        versions.forEach((name, version) -> lines.add(row(name, version)));
        installation.unchecked.forEach(note -> lines.add(row("not checked", note)));
        lines.add("Network");
        lines.add(row("interfaces", String.join(", ", network.interfaces())));
        for (Port port : network.ports()) {
            lines.add(row(
                    port.name(),
                    port.linkLayer() + ", " + port.state()
                            + (port.up() ? ", " + NetworkChecks.rate(port.rateGbS()) : "")));
        }
        network.managementPorts().forEach(port -> lines.add(row(port.name(), "manages switches, not judged")));
        List<String> slingshot = Sysfs.ofThisHost().slingshotAdapters();
        if (!slingshot.isEmpty()) {
            lines.add(row("Slingshot", String.join(", ", slingshot)));
        } else if (network.ports().isEmpty()) {
            lines.add(row("RDMA ports", "none"));
        }
        long lockedBytes = network.lockedMemoryLimitBytes();
        lines.add(row("locked memory", lockedBytes == Long.MAX_VALUE ? "unlimited" : lockedBytes / 1024 + " KiB"));
        lines.add("Backends");
        installation.backends.forEach((name, uses) -> lines.add(row(name, uses)));
        String alone = automatic(request, new LaunchInfo(false, 0, 1));
        String launched = automatic(request, new LaunchInfo(true, 0, 2));
        lines.add(row("auto", alone.equals(launched) ? alone : launched + " under a launcher, else " + alone));
        return lines;
    }

    private static String automatic(Request request, LaunchInfo launched) {
        Selection selection = Selection.of(request, launched);
        return selection.backend().label() + " on " + selection.memory().label() + " memory";
    }

    private static String row(String name, String text) {
        return "  %-17s %s".formatted(name, text);
    }
}
