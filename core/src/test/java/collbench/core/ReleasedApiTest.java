package collbench.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Backends and tools are built against {@code core}. Its types may grow, but keep all that a release offered. */
@SuppressWarnings({"unused", "EffectivelyPrivate"}) // The sample types are read by reflection.
class ReleasedApiTest {
    @Test
    void everyReleasedTypeIsStillCompatible() throws IOException {
        String[] types = Files.readString(Path.of("src/test/resources/released/0.1.0.api"))
                .split("\n(?=\\S)", -1);
        List<String> breaches = new ArrayList<>();
        for (String type : types) {
            String name = type.lines().findFirst().orElseThrow();
            Set<String> released = type.lines().skip(1).map(String::strip).collect(Collectors.toSet());
            try {
                PublicApi.breaches(released, PublicApi.load(name)).forEach(breach -> breaches.add(name + " " + breach));
            } catch (ClassNotFoundException e) {
                breaches.add(name + " is gone");
            }
        }

        assertThat(types).hasSizeGreaterThan(100);
        assertThat(breaches).isEmpty();
    }

    @Test
    void aRecordThatGainsAFieldMustKeepItsConstructor() {
        record Released(int ranks) {
            public Released {}
        }
        record Broken(int ranks, int hosts) {
            public Broken {}
        }
        record Grown(int ranks, int hosts) {
            public Grown(int ranks) {
                this(ranks, 1);
            }
        }

        assertThat(breaches(Released.class, Broken.class)).containsExactly("lost: public new(int)");
        assertThat(breaches(Released.class, Grown.class)).isEmpty();
    }

    @Test
    void anInterfaceMayGainOnlyDefaultMethods() {
        interface Released {
            int size();
        }
        interface Broken extends Released {
            int hosts();
        }
        interface Grown extends Released {
            default int hosts() {
                return 1;
            }
        }

        assertThat(breaches(Released.class, Broken.class)).containsExactly("new: must implement hosts()");
        assertThat(breaches(Released.class, Grown.class)).isEmpty();
    }

    @Test
    void aMemberMayNotChangeItsType() {
        interface Released {
            int MOST = 1;

            int size();
        }
        interface Broken {
            long MOST = 1;

            long size();
        }

        assertThat(breaches(Released.class, Broken.class))
                .containsExactly("lost: public int size()", "lost: public static int MOST");
    }

    private static List<String> breaches(Class<?> released, Class<?> current) {
        return PublicApi.breaches(PublicApi.of(released), current);
    }
}
