package collbench.bench.results.trace;

import collbench.core.collective.AllGather;
import collbench.core.collective.AllToAll;
import collbench.core.collective.Collective;
import collbench.core.collective.Collectives;
import collbench.core.collective.Gather;
import collbench.core.collective.Scatter;
import collbench.core.data.DataType;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A call as PyTorch's profiler or flight recorder has it.
 *
 * @param operation as {@link #operation} gives it
 * @param input elements, or -1 if the trace lacks them
 * @param output elements, or -1
 * @param skew of an all-to-all, as {@link CallCounts#addAllToAll} takes it
 * @param self the rank within the group, or -1
 * @param peer of a send or a receive, or -1
 */
record TorchCall(
        String operation, String type, long input, long output, double skew, int self, int peer, long sequence) {
    static final String NO_COLLECTIVE = "replay has no such collective";
    static final String ON_THE_CPU = "it ran on Gloo, beside the GPUs' library";

    /** Such as {@code nccl:_all_gather_base} or {@code nccl:recv 0<-3}. */
    static final Pattern TITLE = Pattern.compile(
            "(?<backend>[a-z]{1,2}ccl|gloo):(?<name>\\w++)(?: (?<self>\\d++)(?:->|<-)(?<peer>\\d++))?.*+");

    private static final Pattern VARIANT =
            Pattern.compile("(?<=.)(?:into)?(?:tensor)?(?:coalesced|base|oop|barrier|single)?$|(?<=alltoall)v$");
    static final Set<String> NO_TRAFFIC = Set.of("wait", "init", "coalesced");

    private static final Remembered<String> OPERATIONS = new Remembered<>(name -> VARIANT.matcher(
                    Values.printable(name).toLowerCase(Locale.ROOT).replace("_", ""))
            .replaceFirst(""));
    private static final Remembered<Optional<Collective>> COLLECTIVES =
            new Remembered<>(operation -> Collectives.find(operation).filter(Collectives.ALL::contains));

    /** One spelling for all of PyTorch's: {@code _allgather_base} and {@code all_gather_into_tensor} are {@code allgather}. */
    static String operation(String name) {
        return OPERATIONS.of(name);
    }

    /** From a match of {@link #TITLE}, and the elements of each tensor. */
    static TorchCall titled(Matcher title, String type, List<Long> inputs, List<Long> outputs, long sequence) {
        long input = inputs.isEmpty() ? -1 : sum(inputs);
        long output = outputs.isEmpty() ? -1 : sum(outputs);
        return new TorchCall(
                operation(title.group("name")),
                type,
                input,
                output,
                inputs.size() > 1 ? skew(inputs, input, outputs, output) : 0,
                Values.small(title.group("self")),
                Values.small(title.group("peer")),
                sequence);
    }

    /** Blocks may be counted in rows, and the profiler gives only 30 of them. No blocks are even ones. */
    static double skew(List<Long> inputBlocks, long input, List<Long> outputBlocks, long output) {
        double largest = Math.max(overMean(inputBlocks) * input, overMean(outputBlocks) * output);
        return largest <= 0 ? 1 : largest / Math.max(input, output);
    }

    /** @param ranks of the group, or 0 */
    void addTo(CallCounts counts, int ranks) {
        DataType known = TypeNames.find(type);
        long elements = Math.max(input, output);
        if (NO_TRAFFIC.contains(operation)) {
            counts.endBatch();
        } else if (elements < 0) {
            counts.leaveOut(label(), CallCounts.NO_SIZE, 1, 0);
        } else if (known == null) {
            counts.leaveOut(label(), "the type '" + Values.printable(type) + "' is not known", 1, 0);
        } else if (operation.equals("send") || operation.equals("recv")) {
            counts.addTransfer(
                    new PeerBatch.Transfer(operation.equals("send"), known, elements, self, peer, ranks, sequence));
        } else {
            collective()
                    .ifPresentOrElse(
                            collective -> add(collective, known, counts),
                            () -> counts.leaveOut(operation, NO_COLLECTIVE, 1, elements * known.bytes()));
        }
    }

    /** The size of the group, where the two buffers tell it; otherwise 0. */
    int impliedRanks() {
        long least = Math.min(input, output);
        long most = Math.max(input, output);
        boolean blocks =
                Set.of("allgather", "reducescatter", "gather", "scatter").contains(operation);
        return blocks && least > 0 && most % least == 0 ? Math.max(0, Values.small(most / least)) : 0;
    }

    private void add(Collective collective, DataType known, CallCounts counts) {
        if (collective instanceof AllToAll) {
            counts.addAllToAll(known, input < 0 ? output : input, output < 0 ? input : output, skew);
            return;
        }
        // Only the root has the large buffer of a gather or scatter, and older traces have no outputs at all.
        boolean blockAlone = Math.min(input, output) <= 0
                && (collective instanceof AllGather || collective instanceof Gather || collective instanceof Scatter);
        counts.add(collective, known, Math.max(input, output), blockAlone);
    }

    private Optional<Collective> collective() {
        return COLLECTIVES.of(operation);
    }

    private String label() {
        return collective().map(Collective::label).orElse(operation);
    }

    private static long sum(List<Long> tensors) {
        return tensors.stream().mapToLong(Long::longValue).sum();
    }

    private static double overMean(List<Long> blocks) {
        double sum = blocks.stream().mapToDouble(Long::doubleValue).sum();
        return sum == 0
                ? 1
                : blocks.stream().mapToDouble(Long::doubleValue).max().orElseThrow() * blocks.size() / sum;
    }
}
