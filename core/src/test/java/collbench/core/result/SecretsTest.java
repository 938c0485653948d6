package collbench.core.result;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            HF_TOKEN=abc;NCCL_DEBUG=INFO         | HF_TOKEN=***;NCCL_DEBUG=INFO
            -x WANDB_API_KEY="a b" -x A=1        | -x WANDB_API_KEY=*** -x A=1
            https://user:pw@example.org/a@b      | https://***@example.org/a@b
            https://user:p@ss@example.org        | https://***@example.org
            max_tokens=8 git_author=a tokenizer=b | max_tokens=8 git_author=a tokenizer=b
            HTTP_AUTHORIZATION=abc               | HTTP_AUTHORIZATION=***
            http://example.org/?token=abc&page=2 | http://example.org/?token=***&page=2
            use hf_abcdefghijklmnopqrstuvwx now  | use *** now
            Authorization: Bearer abc.def        | Authorization: Bearer ***
            {"password": "a b", "user": "c"}     | {"password": ***, "user": "c"}
            run --token abc --no-secret -v       | run --token *** --no-secret -v
            https://example.org/?sig=abc&a=1     | https://example.org/?sig=***&a=1
            NCCL_IB_PKEY=1;mlx5_0:1,task-7       | NCCL_IB_PKEY=1;mlx5_0:1,task-7
            """)
    void masksByWhatAValueHolds(String value, String masked) {
        assertThat(Secrets.mask(value)).isEqualTo(masked);
        assertThat(Secrets.mask(masked)).isEqualTo(masked);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            password=a b,c;d        | password=***
            --label=token=a b       | --label=token=***
            env=HF_TOKEN=a;DEBUG=1  | env=HF_TOKEN=***;DEBUG=1
            """)
    void anArgumentsSecretIsMaskedToItsEnd(String word, String masked) {
        assertThat(Secrets.maskArgument(word)).isEqualTo(masked);
    }
}
