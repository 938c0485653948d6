package collbench.bench.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import collbench.core.backend.Job;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Brings every member's texts to member 0. The other members get an empty list. */
public final class Census {
    /** No variable, path or argument can hold it. */
    private static final String END = "\0";

    private Census() {}

    public static List<List<String>> of(Job job, List<String> mine) {
        return job.gather(encode(mine)).stream().map(Census::decode).toList();
    }

    /** The rows of all members, one after another. */
    static List<List<String>> rows(Job job, List<List<String>> mine) {
        List<String> flat = new ArrayList<>();
        for (List<String> row : mine) {
            flat.add(Integer.toString(row.size()));
            flat.addAll(row);
        }
        List<List<String>> rows = new ArrayList<>();
        for (List<String> texts : of(job, flat)) {
            for (int at = 0; at < texts.size(); at += 1 + rows.getLast().size()) {
                rows.add(texts.subList(at + 1, at + 1 + Integer.parseInt(texts.get(at))));
            }
        }
        return rows;
    }

    /** For facts that are mostly alike: a member that agrees with member 0 sends nothing, and shares its map. */
    public static List<Map<String, String>> of(Job job, Map<String, String> mine) {
        List<String> flat = new ArrayList<>();
        new TreeMap<>(mine).forEach((name, value) -> Collections.addAll(flat, name, value));
        // One more text, so that having no facts differs from sending nothing.
        flat.add("");
        byte[] bytes = encode(flat);
        List<Map<String, String>> all = new ArrayList<>();
        for (byte[] theirs : job.gather(Arrays.equals(bytes, job.broadcast(bytes)) ? new byte[0] : bytes)) {
            all.add(theirs.length == 0 ? mine : toMap(decode(theirs)));
        }
        return all;
    }

    private static Map<String, String> toMap(List<String> flat) {
        Map<String, String> map = new TreeMap<>();
        for (int i = 0; i + 1 < flat.size(); i += 2) {
            map.put(flat.get(i), flat.get(i + 1));
        }
        return map;
    }

    private static byte[] encode(List<String> texts) {
        return (texts.isEmpty() ? "" : String.join(END, texts) + END).getBytes(UTF_8);
    }

    private static List<String> decode(byte[] bytes) {
        List<String> texts = List.of(new String(bytes, UTF_8).split(END, -1));
        return texts.subList(0, texts.size() - 1);
    }
}
