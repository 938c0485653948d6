package collbench.bench.results;

import static collbench.bench.results.LogLines.found;

import collbench.core.result.RunResult;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads what NCCL and RCCL say in a log of their versions, their settings and their network. */
@SuppressWarnings("BadInstanceof") // It names a match and tests for one in a single step.
final class NcclEnvironment {
    private static final Pattern SETTING = Pattern.compile("INFO ([A-Z]\\w+) set by environment to (.*?)\\.?$");
    private static final Pattern NETWORK = Pattern.compile("INFO Using network (.+)");
    private static final Pattern LIBRARY = Pattern.compile("\\b(NCCL|RCCL|HIP|ROCm) version\\s*:?\\s*(\\d\\S*)");
    private static final Pattern DRIVER = Pattern.compile("INFO cudaDriverVersion (\\d+)");

    private NcclEnvironment() {}

    static void read(String text, ParsedRun draft) {
        RunResult.Builder run = draft.run;
        if (found(SETTING, text) instanceof Matcher setting) {
            run.settings.putIfAbsent(setting.group(1), setting.group(2));
        } else if (found(NETWORK, text) instanceof Matcher network) {
            run.transport = network.group(1);
        } else if (found(DRIVER, text) instanceof Matcher driver) {
            run.libraries.put("cuda driver", driver.group(1));
            draft.saysCuda = true;
        } else if (found(LIBRARY, text) instanceof Matcher library) {
            run.libraries.putIfAbsent(library.group(1).toLowerCase(Locale.ROOT), library.group(2));
            draft.saysCuda |= library.group(2).contains("+cuda");
            if (library.group(1).equals("RCCL") && run.tool.equals(ParsedRun.NCCL_TESTS)) {
                run.tool = ParsedRun.RCCL_TESTS;
            }
        }
    }
}
