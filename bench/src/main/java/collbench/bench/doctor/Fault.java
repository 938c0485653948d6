package collbench.bench.doctor;

/**
 * Something that is wrong, and how to mend it.
 *
 * @param variable the one at fault; empty if the fault lies elsewhere
 */
record Fault(String variable, String problem, String mend) {
    static Fault of(String problem, String mend) {
        return new Fault("", problem, mend);
    }

    /** For a variable that is not from the environment. */
    Fault inFile() {
        return new Fault(
                variable,
                problem,
                mend + ", in nccl.conf or rccl.conf (in /etc, hidden in your home, or NCCL_CONF_FILE)");
    }

    String text() {
        return problem + "\n   Mend: " + mend;
    }

    /** Such as {@code UCX_IB_SL='2;'}, with whatever cannot be seen spelt out. */
    static String show(String name, String value) {
        return name + "='" + visible(value) + "'";
    }

    static String visible(String text) {
        return text.replace("\r", "\\r")
                .replace("\n", "\\n")
                .replace("\t", "\\t")
                .replace("\u00a0", "\\u00a0");
    }
}
