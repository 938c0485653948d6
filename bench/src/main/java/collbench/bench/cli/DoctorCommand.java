package collbench.bench.cli;

import collbench.bench.doctor.Doctor;
import collbench.core.ExitStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The arguments of {@code doctor}: the few of {@link JobOptions} that mean something when nothing is measured. */
@Command(
        name = "doctor",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "Shows what is installed, and checks the settings and the network devices. Exits 1 on a finding.")
final class DoctorCommand extends Invocation implements Callable<ExitStatus> {
    @Option(
            names = "--mpi-library",
            paramLabel = "PATH",
            description = "The MPI library to examine, in place of the launcher's own.")
    private @Nullable String mpiLibrary;

    @Option(
            names = {"-T", "--timeout"},
            paramLabel = "TIME",
            description = "Under a launcher, how long to wait for the other ranks; 0 for ever (60s).")
    private String timeout = "60s";

    @Override
    public ExitStatus call() {
        List<String> words = new ArrayList<>(List.of("--timeout=" + timeout));
        Optional.ofNullable(mpiLibrary).ifPresent(path -> words.add("--mpi-library=" + path));
        JobOptions job = CommandLine.populateCommand(new JobOptions(), words.toArray(String[]::new));
        return Doctor.run(job.request(words, Optional.empty()), out()::println, Runtime.getRuntime()::halt);
    }
}
