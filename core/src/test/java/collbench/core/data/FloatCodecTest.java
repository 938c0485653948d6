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
}
