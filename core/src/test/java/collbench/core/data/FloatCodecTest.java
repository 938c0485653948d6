package collbench.core.data;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FloatCodecTest {
    @Test
    void roundsAsTheJdkDoes() {
        SplittableRandom random = new SplittableRandom(1);
        for (int i = 0; i < 20_000; i++) {
            double value = Math.scalb(random.nextDouble(-2, 2), random.nextInt(-160, 140));
            assertThat(DataType.DOUBLE.codec().encode(value)).isEqualTo(Double.doubleToLongBits(value));
            assertThat((int) DataType.FLOAT.codec().encode(value)).isEqualTo(Float.floatToIntBits((float) value));
            float small = (float) Math.scalb(random.nextDouble(-2, 2), random.nextInt(-28, 18));
            assertThat((short) DataType.HALF.codec().encode(small)).isEqualTo(Float.floatToFloat16(small));
        }
    }

    @ParameterizedTest
    @CsvSource({"F8E4M3,448,0.001953125", "F8E5M2,57344,0.0000152587890625"})
    void fp8HasItsPublishedRangeAndSaturates(DataType type, double largest, double smallest) {
        Codec codec = type.codec();
        assertThat(codec.decode(codec.encode(1e9))).isEqualTo(largest);
        assertThat(codec.decode(1)).isEqualTo(smallest);
    }

    /** The last rows are AMD's "fnuz" kind of e4m3. */
    @ParameterizedTest
    @CsvSource(textBlock = """
            # exponent bits, mantissa bits, bias, overflow, value, its bits, and their value
            5, 10, 15, INFINITY,      -1.5,      0xbe00, -1.5
            5, 10, 15, INFINITY,      0.0,       0x0000, 0.0
            5, 10, 15, INFINITY,      -0.0,      0x8000, -0.0
            5, 10, 15, INFINITY,      65504,     0x7bff, 65504
            5, 10, 15, INFINITY,      65520,     0x7c00, Infinity
            5, 10, 15, INFINITY,      -Infinity, 0xfc00, -Infinity
            5, 10, 15, INFINITY,      NaN,       0x7fff, NaN
            5, 2,  15, SATURATE,      -Infinity, 0xfb,   -57344
            4, 3,  7,  NO_INFINITY,   480,       0x7e,   448
            4, 3,  7,  NO_INFINITY,   NaN,       0x7f,   NaN
            4, 3,  8,  UNSIGNED_ZERO, -1,        0xc0,   -1
            4, 3,  8,  UNSIGNED_ZERO, -0.0,      0x00,   0.0
            4, 3,  8,  UNSIGNED_ZERO, 1000,      0x7f,   240
            4, 3,  8,  UNSIGNED_ZERO, NaN,       0x80,   NaN
            """)
    void theEdgesOfEachFormat(
            int exponentBits,
            int mantissaBits,
            int bias,
            FloatCodec.Overflow overflow,
            double value,
            long bits,
            double readBack) {
        Codec codec = new FloatCodec(exponentBits, mantissaBits, bias, overflow);

        assertThat(codec.encode(value)).isEqualTo(bits);
        assertThat(codec.format(bits)).isEqualTo(Double.toString(readBack));
    }
}
