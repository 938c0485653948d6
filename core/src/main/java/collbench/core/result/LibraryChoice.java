package collbench.core.result;

import org.jspecify.annotations.Nullable;

/**
 * How NCCL or RCCL carried out a collective, in the library's own words.
 *
 * @param algorithm such as {@code RING}
 * @param protocol such as {@code LL128}; for the algorithm {@code SYMMETRIC}, the kernel
 * @param channels absent where the library does not tell
 */
public record LibraryChoice(
        String algorithm, String protocol, @Nullable Integer channels) {
    /** Without the channels, which change at nearly every size. */
    public String scheme() {
        return algorithm + " " + protocol;
    }

    @Override
    public String toString() {
        return scheme() + (channels == null ? "" : ", " + channels + (channels == 1 ? " channel" : " channels"));
    }
}
