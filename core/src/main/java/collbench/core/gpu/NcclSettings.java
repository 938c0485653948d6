package collbench.core.gpu;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import collbench.core.host.Libc;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** NCCL's variables as the user or the site has set them: in the environment, or else in NCCL's own files. */
public record NcclSettings(Map<String, String> values) {
    /** @param files the first has the most say */
    static NcclSettings read(Map<String, String> environment, List<Path> files) {
        Map<String, String> values = new HashMap<>(environment);
        for (Path file : files) {
            for (String line : lines(file)) {
                String[] setting = line.split("=", 2);
                if (setting.length == 2) {
                    values.putIfAbsent(setting[0], setting[1]);
                }
            }
        }
        return new NcclSettings(values);
    }

    /** From the environment, and the files that {@code library} names: {@code nccl} or {@code rccl}. */
    public static NcclSettings ofThisProcess(String library) {
        String own = System.getenv().getOrDefault("NCCL_CONF_FILE", "");
        // From version 2.30 on NCCL goes by HOME, and before that by the user's account.
        Stream<Path> user = own.isEmpty()
                ? Stream.of(System.getenv("HOME"), System.getProperty("user.home"))
                        .filter(Objects::nonNull)
                        .map(home -> Path.of(home, "." + library + ".conf"))
                        .filter(Files::exists)
                        .limit(1)
                : Stream.of(Path.of(own));
        return read(
                System.getenv(),
                Stream.concat(user, Stream.of(Path.of("/etc", library + ".conf")))
                        .toList());
    }

    /** Empty if it is not set. */
    String get(String name) {
        return values.getOrDefault(name, "");
    }

    /** Puts those from the files into the environment, as NCCL does when it starts. */
    void export() {
        values.forEach((name, value) -> Libc.setenv(name, value, false));
    }

    /** Sets a variable for NCCL unless somebody has. */
    void suggest(String name, String value) {
        if (!values.containsKey(name)) {
            Libc.setenv(name, value, false);
        }
    }

    private static List<String> lines(Path file) {
        try {
            return Files.readAllLines(file, ISO_8859_1);
        } catch (IOException ignoredByNcclToo) {
            return List.of();
        }
    }
}
