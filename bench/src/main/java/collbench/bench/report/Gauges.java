package collbench.bench.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.math.MathContext;

/** Prometheus' text format. A metric's samples must follow its declaration, with no other metric between them. */
final class Gauges {
    private final String commonLabels;
    private final StringBuilder text = new StringBuilder();
    private String metric = "";

    /** @param commonLabels of every sample, each made by {@link #label} */
    Gauges(String commonLabels) {
        this.commonLabels = commonLabels;
    }

    /** With a comma before it. */
    static String label(String name, Object value) {
        return "," + name + "=\""
                + Templates.printable(value.toString())
                        .replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("\n", "\\n")
                + "\"";
    }

    void declare(String name, String help) {
        metric = name;
        text.append("# HELP " + name + " " + help + "\n# TYPE " + name + " gauge\n");
    }

    /** Of the metric that was declared last. An unknown value gives no sample. */
    void sample(String labels, double value) {
        if (Double.isFinite(value)) {
            String number = new BigDecimal(value, new MathContext(12))
                    .stripTrailingZeros()
                    .toPlainString();
            text.append(metric + "{" + (commonLabels + labels).substring(1) + "} " + number + "\n");
        }
    }

    void write(OutputStream out) throws IOException {
        out.write(text.toString().getBytes(UTF_8));
    }
}
