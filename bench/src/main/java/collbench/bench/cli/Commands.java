package collbench.bench.cli;

import collbench.core.ExitStatus;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;

/** The commands besides the sweep, by the word that names them. Only the one that runs is ever loaded. */
final class Commands {
    static final Map<String, Supplier<Callable<ExitStatus>>> BY_NAME = new LinkedHashMap<>();

    static {
        BY_NAME.put("doctor", () -> new DoctorCommand());
        BY_NAME.put("certify", () -> new CertifyCommand());
        BY_NAME.put("locate", () -> new LocateCommand());
        BY_NAME.put("soak", () -> new SoakCommand());
        BY_NAME.put("tune", () -> new TuneCommand());
        BY_NAME.put("replay", () -> new ReplayCommand());
        BY_NAME.put("overhead", () -> new OverheadCommand());
        BY_NAME.put("compare", () -> new CompareCommand());
        BY_NAME.put("ab", () -> new AbCommand());
        BY_NAME.put("check", () -> new CheckCommand());
        BY_NAME.put("accept", () -> new AcceptCommand());
        BY_NAME.put("report", () -> new ReportCommand());
        BY_NAME.put("export", () -> new ExportCommand());
        BY_NAME.put("completion", () -> new CompletionCommand());
    }

    private Commands() {}
}
