package collbench.bench.results.trace;

import collbench.bench.results.trace.LoggedProcess.Rank;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the process that wrote a message, from the {@code host:pid:thread [device]} before it. */
final class LoggedProcesses {
    private final List<LoggedProcess> all = new ArrayList<>();
    private final Map<String, Map<String, LoggedProcess>> byPidAndHost = new HashMap<>();

    /** A log that was stripped of these words counts as one process. */
    LoggedProcess writerOf(String file, String before) {
        int threadEnd = before.lastIndexOf(" [");
        int pidEnd = before.lastIndexOf(':', threadEnd);
        int hostEnd = before.lastIndexOf(':', pidEnd - 1);
        if (hostEnd < 0 || !isNumber(before, hostEnd + 1, pidEnd) || !isNumber(before, pidEnd + 1, threadEnd)) {
            return find(file, "", file);
        }
        int hostStart = hostEnd;
        while (hostStart > 0 && isInHostName(before.charAt(hostStart - 1))) {
            hostStart--;
        }
        return find(file, before.substring(hostStart, hostEnd), before.substring(hostEnd + 1, pidEnd));
    }

    static int device(String before) {
        return new LogFields(before.substring(Math.max(0, before.lastIndexOf('[')))).small("[", ']');
    }

    /** In the order in which they first wrote. */
    List<Rank> ranks() {
        return all.stream().flatMap(process -> process.ranks.stream()).toList();
    }

    /** A message can begin within the program's own line, whose last word then sticks to the host's name. */
    private LoggedProcess find(String file, String host, String pid) {
        Map<String, LoggedProcess> byHost = byPidAndHost.computeIfAbsent(pid, _ -> new HashMap<>());
        LoggedProcess process = byHost.get(host);
        if (process != null) {
            process.lastFile = file;
            return process;
        }
        for (LoggedProcess known : byHost.values()) {
            if (known.lastFile.equals(file) && host.endsWith(known.host)) {
                return known;
            } else if (known.lastFile.equals(file) && known.host.endsWith(host)) {
                // The longer name stays too, since a copy of this file would start with it.
                known.host = host;
                byHost.put(host, known);
                return known;
            }
        }
        process = new LoggedProcess(file, host);
        byHost.put(host, process);
        all.add(process);
        return process;
    }

    private static boolean isNumber(String text, int from, int to) {
        int at = from;
        while (at < to && Character.isDigit(text.charAt(at))) {
            at++;
        }
        return at == to && to > from;
    }

    private static boolean isInHostName(char letter) {
        return Character.isLetterOrDigit(letter) || letter == '-' || letter == '_' || letter == '.';
    }
}
