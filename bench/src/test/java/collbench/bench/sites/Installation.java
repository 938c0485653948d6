package collbench.bench.sites;

import collbench.bench.testing.Launch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The tarball of {@code scripts/dist}, made once and unpacked away from the checkout, where nobody may write. */
final class Installation {
    /** With a space, as a careless script would trip over. */
    static final Path TOP;

    static final long TARBALL_BYTES;

    static {
        try {
            Path folder = Files.createTempDirectory("collbench").toRealPath();
            Runtime.getRuntime()
                    .addShutdownHook(new Thread(() -> run("sh", "-c", "chmod -R u+w \"$0\" && rm -r \"$0\"", folder)));
            Path tarball = Path.of(run("../scripts/dist", "--no-build", folder).strip());
            TARBALL_BYTES = Files.size(tarball);
            TOP = Files.createDirectory(folder.resolve("site software"));
            run("tar", "-C", TOP, "--strip-components=1", "-xf", tarball);
            run("chmod", "-R", "a+rX,a-w", folder);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Installation() {}

    private static String run(Object program, Object... arguments) {
        return Launch.bench("", arguments).program(program).run().exits(0).out();
    }
}
