package collbench.core.host;

import static java.lang.Float.float16ToFloat;
import static java.lang.Float.floatToFloat16;

import collbench.core.data.Codec;
import collbench.core.data.ReduceOp;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * Floating-point loops. Each is a method of its own, so that the JIT compiler sees one operation in it. Halves
 * are worked out in float, which is wide enough that rounding twice gives what rounding once would.
 */
final class FloatLoops {
    private static final int BYTES = ReductionLoop.BLOCK_BYTES;
    private static final int SHORTS = BYTES / Short.BYTES;
    private static final int FLOATS = BYTES / Float.BYTES;
    private static final int DOUBLES = BYTES / Double.BYTES;

    private static final Map<List<Object>, byte[]> FP8_TABLES = new ConcurrentHashMap<>();

    private FloatLoops() {}

    static ReductionLoop floats(ReduceOp op) {
        float[] v = new float[2 * FLOATS];
        IntConsumer combine = switch (op) {
            case SUM, AVG ->
                count -> {
                    for (int i = 0; i < count; i++) {
                        v[i] += v[i + FLOATS];
                    }
                };
            case PROD ->
                count -> {
                    for (int i = 0; i < count; i++) {
                        v[i] *= v[i + FLOATS];
                    }
                };
            case MAX ->
                count -> {
                    for (int i = 0; i < count; i++) {
                        v[i] = Math.max(v[i], v[i + FLOATS]);
                    }
                };
            case MIN ->
                count -> {
                    for (int i = 0; i < count; i++) {
                        v[i] = Math.min(v[i], v[i + FLOATS]);
                    }
                };
        };
        return new ReductionLoop(MemorySegment.ofArray(v), combine, (count, divisor) -> {
            for (int i = 0; i < count; i++) {
                v[i] /= (float) divisor;
            }
        });
    }

    static ReductionLoop doubles(ReduceOp op) {
        double[] v = new double[2 * DOUBLES];
        IntConsumer combine = switch (op) {
            case SUM, AVG ->
                count -> {
                    for (int i = 0; i < count; i++) {
                        v[i] += v[i + DOUBLES];
                    }
                };
            case PROD ->
                count -> {
                    for (int i = 0; i < count; i++) {
                        v[i] *= v[i + DOUBLES];
                    }
                };
            case MAX ->
                count -> {
                    for (int i = 0; i < count; i++) {
                        v[i] = Math.max(v[i], v[i + DOUBLES]);
                    }
                };
            case MIN ->
                count -> {
                    for (int i = 0; i < count; i++) {
                        v[i] = Math.min(v[i], v[i + DOUBLES]);
                    }
                };
        };
        return new ReductionLoop(MemorySegment.ofArray(v), combine, (count, divisor) -> {
            for (int i = 0; i < count; i++) {
                v[i] /= divisor;
            }
        });
    }

    static ReductionLoop halves(ReduceOp op) {
        short[] v = new short[2 * SHORTS];
        IntConsumer combine = switch (op) {
            case SUM, AVG ->
                count -> {
                    for (int i = 0; i < count; i++) {
                        v[i] = floatToFloat16(float16ToFloat(v[i]) + float16ToFloat(v[i + SHORTS]));
                    }
                };
            case PROD ->
                count -> {
                    for (int i = 0; i < count; i++) {
                        v[i] = floatToFloat16(float16ToFloat(v[i]) * float16ToFloat(v[i + SHORTS]));
                    }
                };
            case MAX ->
                count -> {
                    for (int i = 0; i < count; i++) {
                        v[i] = floatToFloat16(Math.max(float16ToFloat(v[i]), float16ToFloat(v[i + SHORTS])));
                    }
                };
            case MIN ->
                count -> {
                    for (int i = 0; i < count; i++) {
                        v[i] = floatToFloat16(Math.min(float16ToFloat(v[i]), float16ToFloat(v[i + SHORTS])));
                    }
                };
        };
        return new ReductionLoop(MemorySegment.ofArray(v), combine, (count, divisor) -> {
            for (int i = 0; i < count; i++) {
                v[i] = floatToFloat16(float16ToFloat(v[i]) / (float) divisor);
            }
        });
    }

    /** Eight bits have so few values that every result is looked up. */
    static ReductionLoop fp8(Codec codec, ReduceOp op) {
        byte[] v = new byte[2 * BYTES];
        byte[] results = FP8_TABLES.computeIfAbsent(List.of(codec, op), _ -> tabulate(codec, op));
        IntConsumer combine = count -> {
            for (int i = 0; i < count; i++) {
                v[i] = results[((v[i] & 0xFF) << 8) | (v[i + BYTES] & 0xFF)];
            }
        };
        byte[] quotients = new byte[256];
        int[] tabulatedDivisor = {0};
        return new ReductionLoop(MemorySegment.ofArray(v), combine, (count, divisor) -> {
            if (divisor != tabulatedDivisor[0]) {
                for (int bits = 0; bits < quotients.length; bits++) {
                    quotients[bits] = (byte) codec.encode(codec.decode(bits) / divisor);
                }
                tabulatedDivisor[0] = divisor;
            }
            for (int i = 0; i < count; i++) {
                v[i] = quotients[v[i] & 0xFF];
            }
        });
    }

    private static byte[] tabulate(Codec codec, ReduceOp op) {
        double[] values = IntStream.range(0, 256).mapToDouble(codec::decode).toArray();
        byte[] results = new byte[256 * 256];
        for (int pair = 0; pair < results.length; pair++) {
            double a = values[pair >> 8];
            double b = values[pair & 0xFF];
            results[pair] = (byte) codec.encode(
                    switch (op) {
                        case SUM, AVG -> a + b;
                        case PROD -> a * b;
                        case MAX -> Math.max(a, b);
                        case MIN -> Math.min(a, b);
                    });
        }
        return results;
    }
}
