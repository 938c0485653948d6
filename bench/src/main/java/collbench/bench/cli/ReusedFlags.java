package collbench.bench.cli;

import collbench.core.BenchException;
import picocli.CommandLine.ITypeConverter;

/** Letters that meant something else in older rccl-tests. Each now takes a number, and any other value shows the old use. */
final class ReusedFlags {
    private ReusedFlags() {}

    static final class CtaPolicy implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return number(text, "-x takes a CTA policy, not '%s'; for the output file of older rccl-tests write -X");
        }
    }

    static final class Unalign implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return number(
                    text,
                    "-u takes a number of elements, not '%s'; the CU mask of older rccl-tests is not supported, so remove it");
        }
    }

    static final class NullStream implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return number(text, "-y takes 0 or 1, not '%s'; for the memory type of older rccl-tests write -Y");
        }
    }

    private static int number(String text, String refusal) {
        try {
            return Integer.parseInt(text);
        } catch (NumberFormatException e) {
            throw BenchException.badInput(refusal.replace("%s", text));
        }
    }
}
