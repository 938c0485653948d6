package collbench.bench.contract;

import static java.nio.charset.StandardCharsets.UTF_8;

import collbench.core.backend.Job;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The members of a job agree, gather and split. */
final class JobContract {
    private JobContract() {}

    static void check(Job job) {
        survivesNullChecks();
        int size = job.size();
        long[] sums = {job.member(), 1L << 40};
        job.allReduce(sums, Job.Fold.SUM);
        Contract.expect(
                sums[0] == size * (size - 1L) / 2 && sums[1] == (long) size << 40,
                () -> "sum " + Arrays.toString(sums));
        Contract.expect(job.max(-job.member() - 1L) == -1, () -> "the maximum of negative numbers");

        List<String> gathered = job.gather(text(job.member()).getBytes(UTF_8)).stream()
                .map(bytes -> new String(bytes, UTF_8))
                .toList();
        Contract.expect(
                gathered.equals(IntStream.range(0, job.member() == 0 ? size : 0)
                        .mapToObj(JobContract::text)
                        .toList()),
                () -> "gathered " + gathered);

        Optional<String> first =
                job.first(job.member() >= size / 2 ? Optional.of("from " + job.member()) : Optional.empty());
        Contract.expect(first.equals(Optional.of("from " + size / 2)), () -> "the first text was " + first);
        Contract.expect(job.first(Optional.empty()).isEmpty(), () -> "a text from nobody");

        Job same = job.split(7);
        Contract.expect(same.size() == size && same.member() == job.member(), () -> "a split by one colour");
        Job node = job.node();
        long[] onNodes = {node.member() == 0 ? node.size() : 0};
        job.allReduce(onNodes, Job.Fold.SUM);
        Contract.expect(onNodes[0] == size, () -> "the nodes hold " + onNodes[0] + " members");
    }

    /** Compiled code finds a null by a segmentation fault, which a library's signal handler must not take for a crash. */
    private static void survivesNullChecks() {
        int caught = 0;
        for (int i = 1; i <= 200_000; i++) {
            try {
                length(i % 50_000 == 0 ? null : new int[1]);
            } catch (RuntimeException expected) {
                caught++;
            }
        }
        Contract.expect(caught == 4, () -> "null checks");
    }

    private static int length(int[] values) {
        return values.length;
    }

    /** Of another length for each member, the first one empty. */
    private static String text(int member) {
        return "é".repeat(member);
    }
}
