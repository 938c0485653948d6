package collbench.bench.text;

import collbench.core.Sizes;
import collbench.core.result.Survey;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** What {@code locate} saw and could not see, in the same words on the console and in the reports. */
public final class SurveyWords {
    private SurveyWords() {}

    /** Such as "between hosts at 4 MiB: typically 170.00 us, 24.7 GB/s each way; slow is over 1.13 times that". */
    public static String typical(Survey survey, Survey.Level level) {
        return String.format(
                Locale.ROOT,
                "%s at %s: typically %.2f us%s; slow is over %.2f times that%s",
                level.where(),
                Sizes.format(level.bytes()),
                level.typicalUs(),
                level.bytes() == survey.sizesBytes().getFirst()
                        ? ""
                        : String.format(
                                Locale.ROOT, ", %.3g GB/s each way", (double) level.bytes() / level.typicalUs() / 1e3),
                level.limit(),
                level.baselineUs() == null
                        ? ""
                        : String.format(Locale.ROOT, "; the baseline has %.2f us", level.baselineUs()));
    }

    /** Such as "1.25 times the typical time at 4 MiB (21.5 GB/s against 26.9)". */
    public static String slower(double timeUs, double usualUs, String usual, long bytes, boolean latency) {
        String figures = latency
                ? String.format(Locale.ROOT, "%.1f us against %.1f", timeUs, usualUs)
                : String.format(
                        Locale.ROOT,
                        "%.3g GB/s against %.3g",
                        (double) bytes / timeUs / 1e3,
                        (double) bytes / usualUs / 1e3);
        return String.format(
                Locale.ROOT, "%.2f times %s at %s (%s)", timeUs / usualUs, usual, Sizes.format(bytes), figures);
    }

    /** What a verdict does not cover, a sentence each. */
    public static List<String> limits(Survey survey) {
        List<String> sentences = new ArrayList<>();
        List<Survey.Level> levels = survey.largestLevels();
        if (survey.judged() && !levels.isEmpty()) {
            sentences.add("The smallest slowdown that would have shown at "
                    + Sizes.format(survey.sizesBytes().getLast()) + " is "
                    + levels.stream()
                            .map(level ->
                                    String.format(Locale.ROOT, "%.2f times %s", level.visibleSlowdown(), level.where()))
                            .collect(Collectors.joining(", and "))
                    + ".");
            if (levels.stream().allMatch(level -> level.baselineUs() == null)) {
                sentences.add("What slows all pairs alike shows only with --baseline.");
            }
        }
        if (!survey.allPairs()) {
            sentences.add("Every host was tried, but only a sample of the links; --all-pairs tries them all.");
        }
        return sentences;
    }
}
