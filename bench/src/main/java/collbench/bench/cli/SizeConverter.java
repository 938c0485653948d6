package collbench.bench.cli;

import collbench.core.Sizes;
import picocli.CommandLine.ITypeConverter;

/** Lets an option take {@code 128M}. */
final class SizeConverter implements ITypeConverter<Long> {
    @Override
    public Long convert(String text) {
        return Sizes.parse(text);
    }
}
