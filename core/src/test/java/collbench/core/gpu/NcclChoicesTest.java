package collbench.core.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NcclChoicesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            4096 Bytes -> Algo 0 proto 1 time 12.500000                                           | TREE LL128
            AllGather: 4096 Bytes -> Algo 6 proto 2 time 12.500000                                | PAT SIMPLE
            AllReduce: 8388608 Bytes -> Algo NVLS_TREE proto SIMPLE channel{Lo..Hi}={0..23}       | NVLS_TREE SIMPLE, 24 channels
            Reduce: 8 Bytes -> Algo RING proto LL channel{Lo..Hi}={3..3}                          | RING LL, 1 channel
            AllGather [Symmetric]: 64 Bytes -> Kernel AllGather_LL nchannels 2 nthreads 512 nWorks 1 | SYMMETRIC AllGather_LL, 2 channels
            AllGather [Copy Engine]: 64 Bytes -> cudaMemcpy                                       | CE COPY
            """)
    void theChoiceIsReadAsEachVersionLogsIt(String message, String choice) {
        String line = "node1:7:7 [0] NCCL INFO " + message;

        assertThat(NcclChoices.isAbout(line)).isTrue();
        assertThat(NcclChoices.parse(line).orElseThrow()).hasToString(choice);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''           | false
            INIT,COLL    | false
            init,tuning  | true
            ALL          | true
            ^ALLOC       | true
            ^COLL,TUNING | false
            ^ALL         | false
            """)
    void theUsersSubsystemsMayIncludeTheChoices(String subsystems, boolean included) {
        assertThat(NcclDebugLog.includes(subsystems, "TUNING")).isEqualTo(included);
        assertThat(NcclDebugLog.includes(NcclDebugLog.with(subsystems, "TUNING"), "TUNING"))
                .isTrue();
    }
}
