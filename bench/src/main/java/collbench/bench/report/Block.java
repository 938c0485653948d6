package collbench.bench.report;

import collbench.bench.results.ResultJson;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.SerializationFeature;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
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

    /** Tables that are shown on request. */
    record Folded(String summary, List<Table> tables) implements Block {
        Folded(String summary, Table table) {
            this(summary, List.of(table));
        }
    }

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
     * The y axis is logarithmic.
     *
     * @param unit of y; "×" for a ratio of speeds, which is drawn around 1
     */
    record LineChart(
            String title,
            String subtitle,
            List<String> warnings,
            String unit,
            Axis x,
            List<Line> lines,
            List<Mark> marks)
            implements Chart {}

    /**
     * A value for each x, or null.
     *
     * @param style the same number gives the same colour, dashes and marker in every chart
     */
    record Line(
            String name,
            int style,
            List<@Nullable Float> values,
            @Nullable Band band) {
        Line(String name, int style, DoubleStream values) {
            this(name, style, plotted(values), null);
        }

        Line with(Band around) {
            return new Line(name, style, values, around);
        }

        static boolean isDrawn(Line line) {
            return line.values.stream().anyMatch(Objects::nonNull);
        }
    }

    /** A shade around a line. The legend explains it by its name. */
    record Band(String name, List<@Nullable Float> low, List<@Nullable Float> high) {
        Band(String name, DoubleStream low, DoubleStream high) {
            this(name, plotted(low), plotted(high));
        }
    }

    /**
     * A mark on a chart.
     *
     * @param x an index into the chart's
     * @param kind a word for the legend, such as "stall"; "regression", "failed" and "accepted" have signs of their own
     */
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
