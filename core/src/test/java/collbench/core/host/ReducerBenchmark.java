package collbench.core.host;

import collbench.core.backend.Memory;
import collbench.core.backend.Reducer;
import collbench.core.data.DataType;
import collbench.core.data.ReduceOp;
import java.util.EnumSet;
import java.util.Locale;

/** Prints how fast each host reduction works on buffers that lie in the second-level cache, beside a plain copy. */
public final class ReducerBenchmark {
    private static final int BYTES = 128 << 10;

    private ReducerBenchmark() {}

    public static void main(String[] arguments) {
        Memory memory = new HostMemory();
        long to = memory.allocate(BYTES).address();
        long left = memory.allocate(BYTES).address();
        long right = memory.allocate(BYTES).address();
        System.out.printf(
                Locale.ROOT,
                "GB/s of result: sum, prod, max, min%ncopy     %6.1f%n",
                gbS(() -> memory.copy(to, left, BYTES)));
        for (DataType type : DataType.values()) {
            System.out.printf("%-8s", type.label());
            for (ReduceOp op : EnumSet.range(ReduceOp.SUM, ReduceOp.MIN)) {
                Reducer reducer = memory.reducer(type, op);
                System.out.printf(
                        Locale.ROOT, " %6.1f", gbS(() -> reducer.combine(to, left, right, BYTES / type.bytes())));
            }
            System.out.println();
        }
    }

    private static double gbS(Runnable work) {
        long bestNs = Long.MAX_VALUE;
        for (int i = 0; i < 300; i++) {
            long startNs = System.nanoTime();
            work.run();
            bestNs = Math.min(bestNs, System.nanoTime() - startNs);
        }
        return (double) BYTES / (double) bestNs;
    }
}
