package collbench.bench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.core.ExitStatus;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BadInputTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            --frobnicate                     | --frobnicate
            allreduse                        | unknown collective 'allreduse'
            -b                               | --minbytes
            -b 8X                            | '8X' is not a size
            -b 2M -e 1M                      | -b 2 MiB is larger than -e 1 MiB
            --sizes 3M,,4M                   | --sizes 3M,,4M: '' is not a size
            --sizes 3M -e 1M                 | --sizes has 3 MiB, which is larger than -e 1 MiB
            -i 0                             | -i must be at least 1
            -i 1 -e 1G                       | more than 1000000 sizes
            -f 1.5                           | --stepfactor
            -n 0                             | -n must be at least 1
            -d flaot                         | unknown data type 'flaot'
            -o xor                           | unknown operation 'xor'
            -o mulsum                        | mulsum
            -r x                             | -r must be
            -z 4                             | -z must be from 0 to 3
            -z 1 -G 2                        | cannot be combined
            -D 1                             | -D is not supported
            -R 1 --backend threads           | -R does not go with the threads backend
            -y 1 --backend threads           | -y 1 needs GPU memory
            -t 2 --backend mpi               | -t 2 does not go with the mpi backend
            -g 1 --memory host               | -g asks for a GPU
            --backend mip                    | unknown backend 'mip'
            --transport pigeon               | unknown transport 'pigeon'
            --transport ib --backend mpi     | choose from ucx, ob1, ofi
            --binding jni                    | unknown binding 'jni'
            --cuda-binding jni               | unknown CUDA binding 'jni'; choose from jcuda, ffm
            --cuda-binding ffm --backend rccl | --cuda-binding does not go with the rccl backend
            --cuda-binding ffm --memory host | --cuda-binding does not go with --memory host
            --algorithm best                 | unknown algorithm 'best'
            --output run.txt                 | run.txt
            --min-busbw all_reduce=5         | COLLECTIVE:SIZE=GB/S
            --time-per-point soon            | 'soon' is not a time
            --label rack                     | --label
            overhead --backend threads       | must be mpi
            """)
    void exitsTwoWithOneLineThatNamesIt(String arguments, String expected) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        assertThat(Main.run(List.of(arguments.split(" ")), new PrintWriter(out), new PrintWriter(err)))
                .isEqualTo(ExitStatus.BAD_INPUT);
        assertThat(err.toString()).startsWith("collbench: ").contains(expected).hasLineCount(1);
        assertThat(out.toString()).isEmpty();
    }

    @Test
    void whatMpirunAddsAfterAnArgumentWithCpIsRemoved(@TempDir Path folder) {
        assertThat(MpirunArguments.restore(
                        List.of("--report_cputime", folder + ":0:/opt/ompi/lib/mpi.jar", "-e", "1M"), folder))
                .containsExactly("--report_cputime", "0", "-e", "1M");
        assertThat(MpirunArguments.restore(List.of("--label", "net=tcp", folder + ":(null)"), folder))
                .containsExactly("--label", "net=tcp");
        assertThat(MpirunArguments.restore(List.of("--output", "/tmp:odd.json"), folder))
                .containsExactly("--output", "/tmp:odd.json");
    }
}
