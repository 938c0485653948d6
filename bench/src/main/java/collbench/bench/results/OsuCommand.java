package collbench.bench.results;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What an echoed command tells of the OSU test that follows it. Several commands on one line tell only what they agree on.
 *
 * @param program such as {@code osu_bw}, or empty
 * @param isLoop a loop is echoed once, for all its runs
 */
record OsuCommand(@Nullable Integer ranks, String program, boolean isLoop) {
    static final OsuCommand NONE = new OsuCommand(null, "", false);

    private static final Pattern LOOP = Pattern.compile("\\b(?:for|while|until) .*\\bdo ");

    /** Neither a folder nor a log's name. */
    private static final Pattern PROGRAM = Pattern.compile("\\bosu_[a-z_]++(?![\\w./-])");

    static OsuCommand of(String text) {
        String[] parts = text.split("osu_", -1);
        List<@Nullable Integer> asked = Arrays.stream(parts, 0, parts.length - 1)
                .<@Nullable Integer>map(Launchers::ranksOf)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        List<String> programs = PROGRAM.matcher(text)
                .results()
                .map(MatchResult::group)
                .distinct()
                .toList();
        return new OsuCommand(
                asked.size() == 1 ? asked.getFirst() : null,
                programs.size() == 1 ? programs.getFirst() : "",
                LOOP.matcher(text).find());
    }
}
