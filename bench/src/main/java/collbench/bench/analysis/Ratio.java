package collbench.bench.analysis;

/** A ratio of times, on a log scale, and the margin that noise leaves on either side of it. */
public record Ratio(double log, double margin) {
    public double value() {
        return Math.exp(log);
    }

    public double low() {
        return Math.exp(log - margin);
    }

    public double high() {
        return Math.exp(log + margin);
    }

    public Ratio inverse() {
        return new Ratio(-log, margin);
    }

    /** The part of the difference that noise cannot explain; not positive if it can explain all. */
    double certain() {
        return Math.abs(log) - margin;
    }
}
