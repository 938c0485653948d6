package collbench.core.gpu;

import collbench.core.collective.Collective;
import collbench.core.result.LibraryChoice;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The algorithms and protocols that NCCL and RCCL choose among, and the lines in which rank 0 logs its choice. */
final class NcclChoices {
    /** In the order of their numbers, as are the protocols and the collectives. */
    static final List<String> ALGORITHMS =
            List.of("TREE", "RING", "COLLNET_DIRECT", "COLLNET_CHAIN", "NVLS", "NVLS_TREE", "PAT");

    static final List<String> PROTOCOLS = List.of("LL", "LL128", "SIMPLE");

    /** The other collectives are sends and receives, with nothing to choose. */
    static final List<String> COLLECTIVES =
            List.of("broadcast", "reduce", "all_gather", "reduce_scatter", "all_reduce");

    /** From version 2.24 on. */
    private static final Pattern BY_NAME =
            Pattern.compile(" Bytes -> Algo (\\S+) proto (\\S+) channel\\{Lo\\.\\.Hi}=\\{(\\d{1,4})\\.\\.(\\d{1,4})}");

    /** From version 2.20 to 2.23. */
    private static final Pattern BY_NUMBER = Pattern.compile(" Bytes -> Algo ([0-6]) proto ([0-2]) time ");

    private static final Pattern SYMMETRIC =
            Pattern.compile("\\[Symmetric]: \\d+ Bytes -> Kernel (\\S+) nchannels (\\d{1,4})");

    private static final Pattern COPY_ENGINE = Pattern.compile("\\[(Copy Engine|Hierarchical CE)]: \\d+ Bytes -> ");

    /** Also what tuner plugins, and RCCL before it asks one, say of each call. */
    private static final Pattern OF_TUNING = Pattern.compile(" NCCL INFO .*( Bytes -> |(?i:tuner)| selected: algo=)");

    private NcclChoices() {}

    static boolean isMadeFor(Collective collective) {
        return COLLECTIVES.contains(collective.label());
    }

    static boolean isAbout(String line) {
        return OF_TUNING.matcher(line).find();
    }

    static Optional<LibraryChoice> parse(String line) {
        Matcher named = BY_NAME.matcher(line);
        if (named.find()) {
            int channels = Integer.parseInt(named.group(4)) - Integer.parseInt(named.group(3)) + 1;
            return Optional.of(new LibraryChoice(named.group(1), named.group(2), channels));
        }
        Matcher numbered = BY_NUMBER.matcher(line);
        if (numbered.find()) {
            return Optional.of(new LibraryChoice(
                    ALGORITHMS.get(Integer.parseInt(numbered.group(1))),
                    PROTOCOLS.get(Integer.parseInt(numbered.group(2))),
                    null));
        }
        Matcher symmetric = SYMMETRIC.matcher(line);
        if (symmetric.find()) {
            return Optional.of(new LibraryChoice("SYMMETRIC", symmetric.group(1), Integer.valueOf(symmetric.group(2))));
        }
        return COPY_ENGINE.matcher(line).find() ? Optional.of(new LibraryChoice("CE", "COPY", null)) : Optional.empty();
    }
}
