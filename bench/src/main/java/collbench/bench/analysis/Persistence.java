package collbench.bench.analysis;

import java.util.Collection;

/**
 * The share of the noise's variance that stays for a whole night, as it does where each night gets other nodes. Retests
 * average out only the rest. It is the slope of each launch's deviation on that of the launch before, which, unlike a
 * correlation, is not bent by retesting only what looked slow. These are that slope's sums.
 */
record Persistence(double products, double squares) {
    static final Persistence NONE = new Persistence(0, 0);

    /** Until retests show otherwise, most of the noise is taken to stay. */
    private static final Persistence PRIOR = new Persistence(7, 10);

    /** In spreads. One wild launch must not decide the slope. */
    private static final double WILDEST = 3;

    /** Of one point's deviations, launch by launch, from a level that rests on so many nights. */
    static Persistence of(double[] launches, double spread, int levelNights) {
        double products = 0;
        double squares = 0;
        for (int i = 1; i < launches.length; i++) {
            double before = Math.clamp(launches[i - 1] / spread, -WILDEST, WILDEST);
            products += before * Math.clamp(launches[i] / spread, -WILDEST, WILDEST);
            squares += before * before;
        }
        // The level's own error stays too, and is allowed for apart.
        return new Persistence(products - squares / (levelNights + 1), squares);
    }

    static Persistence sum(Collection<Persistence> parts) {
        return parts.stream().reduce(NONE, Persistence::plus);
    }

    Persistence plus(Persistence other) {
        return new Persistence(products + other.products, squares + other.squares);
    }

    Persistence minus(Persistence other) {
        return new Persistence(products - other.products, squares - other.squares);
    }

    /** Less its standard error, since slowdowns that went unseen count towards it too. */
    double share() {
        return Math.clamp(
                (products + PRIOR.products - Math.sqrt(Math.max(0, squares))) / (squares + PRIOR.squares), 0, 1);
    }
}
