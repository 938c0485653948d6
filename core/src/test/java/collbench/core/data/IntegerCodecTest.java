package collbench.core.data;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IntegerCodecTest {
    @ParameterizedTest
    @CsvSource({
        "INT8,-2.9,fe,-2",
        "UINT8,300,2c,44",
        "UINT8,-2,fe,254",
        "INT32,-1,ffffffff,-1",
        "UINT32,-1,ffffffff,4294967295",
        "INT64,-4096,fffffffffffff000,-4096",
        "UINT64,-4096,fffffffffffff000,18446744073709547520",
        "UINT64,0,0,0"
    })
    void aValueIsTruncatedAndReadBackWithTheTypesSign(DataType type, double value, String hex, String readBack) {
        Codec codec = type.codec();
        long bits = Long.parseUnsignedLong(hex, 16);

        assertThat(codec.encode(value)).isEqualTo(bits);
        assertThat(codec.format(bits)).isEqualTo(readBack);
        assertThat(codec.decode(bits)).isEqualTo(Double.parseDouble(readBack));
    }
}
