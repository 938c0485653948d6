package collbench.bench.report;

import collbench.bench.results.ResultJson;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.SerializationFeature;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** A piece of the page. Each kind has a part under its name, such as {@code isText}, in {@code report.html}. */
sealed interface Block {
    record Text(String words) implements Block {}

    record Note(String words) implements Block {}

    record Warning(String words) implements Block {}

    record Command(String words) implements Block {}

    record Items(List<String> lines) implements Block {}

    /** A heading over several columns. */
    record Group(String name, int columns) {}

    record Table(List<Group> groups, List<String> headings, List<List<String>> rows, boolean numeric) implements Block {
        Table(List<String> headings, List<List<String>> rows) {
            this(List.of(), headings, rows, false);
        }
    }

    /** A table that is shown on request. */
    record Folded(String summary, Table content) implements Block {}

    /** Charts side by side. */
    record Charts(List<Chart> pictures) implements Block {}

    /** What {@code report.js} draws. The warnings are part of the picture, also when it is saved. */
    sealed interface Chart {
        String title();

        String subtitle();

        List<String> warnings();

        default String json() throws JsonProcessingException {
            return ResultJson.mapper()
                    .writer()
                    .without(SerializationFeature.INDENT_OUTPUT)
                    .writeValueAsString(this);
        }
    }

    /**
     * Lines over sizes or, if {@code nights} names the values of {@code x}, over time. The y axis is logarithmic.
     *
     * @param unit of y; "×" for a ratio, which is drawn around 1
     */
    record LineChart(
            String title,
            String subtitle,
            List<String> warnings,
            String unit,
            List<Long> x,
            List<String> nights,
            List<Line> lines,
            List<Mark> marks)
            implements Chart {}

    /**
     * A value for each x, or null.
     *
     * @param style the same number gives the same colour, dashes and marker in every chart
     * @param low with {@code high}, a band from the median to the 99th percentile; empty for none
     */
    record Line(
            String name,
            int style,
            List<@Nullable Float> values,
            List<@Nullable Float> low,
            List<@Nullable Float> high) {
        Line(String name, int style, DoubleStream values) {
            this(name, style, plotted(values), List.of(), List.of());
        }
    }

    /** {@code x} is an index into the chart's; {@code kind} is "regression", "failed" or "accepted". */
    record Mark(int x, String kind) {}

    /** {@code cells} holds a list for each row. The colours run from {@code least} to {@code most}. */
    record HeatMap(
            String title,
            String subtitle,
            List<String> warnings,
            String unit,
            List<String> rows,
            List<String> columns,
            List<List<@Nullable Float>> cells,
            double least,
            double most)
            implements Chart {}

    /** Null for whatever a logarithmic axis cannot show. */
    static List<@Nullable Float> plotted(DoubleStream values) {
        List<@Nullable Float> plotted = new ArrayList<>();
        values.forEachOrdered(
                value -> plotted.add(value > 0 && value < Float.MAX_VALUE ? (Float) (float) value : null));
        return plotted;
    }
}
