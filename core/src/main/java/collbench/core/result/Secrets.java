package collbench.core.result;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps credentials out of results, which get mailed and archived. */
public final class Secrets {
    private static final String MASK = "***";

    /** Not a bare KEY: a partition key, {@code NCCL_IB_PKEY}, is a setting. Nor a model's tokens, or an author. */
    private static final String NAME =
            "(?i:[\\w.-]*(?:[_.-]KEY|(?:API|ACCESS)KEY|TOKEN(?!S|IZ)|SECRET|PASSW|PASSPHRASE|CREDENTIAL"
                    + "|_AUTH(?!OR(?!IZ)))[\\w.-]*)";

    private static final Pattern SECRET_NAME = Pattern.compile(NAME);

    /** In the forms of a shell, of JSON, of a command line, and of a signed URL. */
    private static final Pattern PAIR = Pattern.compile("((?<![\\w.-])(?:" + NAME + "(?:=|\"\\s*:\\s*)|--" + NAME
            + " +(?!-))|[?&](?i:sig|[\\w-]*signature)=)(\"[^\"]*\"|'[^']*'|[^\\s;,&}]+)");

    private static final Pattern SECRET_ARGUMENT = Pattern.compile("(--[\\w-]+=)?" + NAME + "=");

    private static final Pattern USER_IN_URL = Pattern.compile("(://)[^\\s/]+(?=@)");

    /** Those of Hugging Face, GitHub, GitLab, NGC, OpenAI, Slack and AWS; JSON web tokens; HTTP's bearer tokens. */
    private static final Pattern TOKEN =
            Pattern.compile("\\b((hf_|gh[pousr]_|github_pat_|glpat-|nvapi-|sk-|xox[abp]-)[\\w-]{20,}"
                    + "|A[KS]IA[A-Z0-9]{16}|eyJ[\\w-]+\\.[\\w-]+\\.[\\w-]+|(?<=Bearer )\\S+)");

    private Secrets() {}

    public static boolean isSecretName(String name) {
        return SECRET_NAME.matcher(name).matches();
    }

    public static String mask(String text) {
        String masked = PAIR.matcher(text).replaceAll("$1" + MASK);
        masked = USER_IN_URL.matcher(masked).replaceAll("$1" + MASK);
        return TOKEN.matcher(masked).replaceAll(MASK);
    }

    /** Of one word of a command line, in which a value reaches to the end whatever it holds. */
    public static String maskArgument(String word) {
        Matcher label = SECRET_ARGUMENT.matcher(word);
        return label.lookingAt() ? label.group() + MASK : mask(word);
    }

    /** Of a label or a variable. */
    public static String mask(String name, String value) {
        return isSecretName(name) ? MASK : mask(value);
    }
}
