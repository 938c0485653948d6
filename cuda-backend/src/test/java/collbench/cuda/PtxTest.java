package collbench.cuda;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import collbench.core.gpu.KernelFile;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PtxTest {
    @ParameterizedTest
    @EnumSource
    void isMadeFromTodaysSource(KernelFile file) throws NoSuchAlgorithmException {
        byte[] digest =
                MessageDigest.getInstance("SHA-256").digest(file.source().getBytes(UTF_8));

        assertThat(file.compiled(CudaGpu.class, ".ptx").lines().findFirst().orElseThrow())
                .as("run scripts/generate-ptx")
                .endsWith(HexFormat.of().formatHex(digest));
    }

    @ParameterizedTest
    @EnumSource
    void loadsOnAV100WithAnOldDriverAndNoToolkit(KernelFile file) {
        assertThat(file.compiled(CudaGpu.class, ".ptx").lines())
                .contains(".version 6.3", ".target sm_70")
                .noneMatch(line -> line.startsWith(".extern .func"));
    }
}
