package collbench.core.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MemoryCgroupTest {
    private static final String V2_MOUNT = "30 24 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw";
    private static final String V1_UNLIMITED = "9223372036854771712";

    @TempDir
    Path root;

    @Test
    void inV2TheJobsLimitHoldsForItsTaskAndCachedFilesAreFree() throws IOException {
        write("proc/self/cgroup", "0::/slurmstepd.scope/job_7/step_0/task_0");
        write("proc/self/mountinfo", "24 1 8:1 / / rw - ext4 /dev/sda1 rw", V2_MOUNT);
        String job = "sys/fs/cgroup/slurmstepd.scope/job_7/";
        write(job + "memory.max", "8000");
        write(job + "memory.high", "max");
        write(job + "memory.current", "3000");
        write(job + "memory.stat", "anon 700", "file 2300", "shmem 300", "inactive_file 1500", "active_file 500");
        write(job + "step_0/task_0/memory.max", "max");

        assertThat(MemoryCgroup.availableBytes(root)).isEqualTo(7000);

        write(job + "step_0/memory.high", "2000");
        write(job + "step_0/memory.current", "500");

        assertThat(MemoryCgroup.availableBytes(root)).isEqualTo(1500);
    }

    @Test
    void inV1OnlyTheMemoryControllerCounts() throws IOException {
        write("proc/self/cgroup", "5:cpu,cpuacct:/other", "4:memory:/slurm/uid_1/job_7/step_0", "0::/");
        write(
                "proc/self/mountinfo",
                "31 24 0:27 / /sys/fs/cgroup/cpu rw - cgroup cgroup rw,cpu,cpuacct",
                "32 24 0:28 / /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory",
                "33 24 0:29 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw");
        write("sys/fs/cgroup/memory/other/memory.limit_in_bytes", "1");
        String job = "sys/fs/cgroup/memory/slurm/uid_1/job_7/";
        write(job + "memory.limit_in_bytes", "8000");
        write(job + "memory.usage_in_bytes", "3000");
        write(job + "memory.stat", "inactive_file 0", "total_inactive_file 600", "total_active_file 400");
        write(job + "step_0/memory.limit_in_bytes", V1_UNLIMITED);

        assertThat(MemoryCgroup.availableBytes(root)).isEqualTo(6000);
    }

    @Test
    void aContainerThatSeesOnlyItsOwnGroupKeepsToAnAncestorsLimit() throws IOException {
        write("proc/self/cgroup", "4:memory:/pods/a/b");
        write("proc/self/mountinfo", "32 24 0:28 /pods/a/b /sys/fs/cgroup/memory ro - cgroup cgroup rw,memory");
        write("sys/fs/cgroup/memory/memory.limit_in_bytes", V1_UNLIMITED);
        write("sys/fs/cgroup/memory/memory.usage_in_bytes", "1000");
        write("sys/fs/cgroup/memory/memory.stat", "hierarchical_memory_limit 5000");

        assertThat(MemoryCgroup.availableBytes(root)).isEqualTo(4000);
    }

    @Test
    void withoutGroupsOrLimitsNothingIsHeldBack() throws IOException {
        assertThat(MemoryCgroup.availableBytes(root)).isEqualTo(Long.MAX_VALUE);

        write("proc/self/cgroup", "0::/");
        write("proc/self/mountinfo", V2_MOUNT);
        write("sys/fs/cgroup/memory.max", "max");

        assertThat(MemoryCgroup.availableBytes(root)).isEqualTo(Long.MAX_VALUE);
    }

    private void write(String name, String... lines) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        Files.writeString(root.resolve(name), String.join("\n", lines) + "\n");
    }
}
