package collbench.bench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.testing.InProcess;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RcclOptionsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --output_algo_proto_channels 2   | -A must be from 0 to 1
            --refine -b 1K -e 1K             | give at least two
            --refine -N 0                    | does not go with -N 0
            --refine -E 1                    | does not go with -C, -E or -F
            -U ff,ff,0,0                     | -U (--cumask) is not supported
            --cumask 1                       | -U (--cumask) is not supported
            -u ff,ff,0,0                     | CU mask of older rccl-tests
            -u 0xff                          | CU mask of older rccl-tests
            -u 55555555                      | CU mask of older rccl-tests
            -Z csv -x out.csv                | output file of older rccl-tests write -X
            -Z json --output_file out.json   | write -X FILE
            --output_format csv              | write -Z FORMAT -X FILE
            -s 10                            | repeat a sweep with -N
            -y fine                          | memory type of older rccl-tests write -Y
            -Z xml -X out                    | -Z must be csv or json
            -X out --algorithm all           | -X has no column for the algorithm
            -X out.csv --output ./out.csv    | give each its own file
            -O 2                             | -O must be from 0 to 1
            -q -1                            | -q must be at least 0
            -F -1                            | -F must be at least 0
            -E 1 --one-buffer                | cannot be combined
            """)
    void exitsTwoWithOneLineThatNamesTheFlagAndTheFix(String arguments, String expected) {
        assertThat(InProcess.bench((Object[]) arguments.split(" ", -1)).exits(2).err())
                .contains(expected)
                .hasLineCount(1);
    }
}
