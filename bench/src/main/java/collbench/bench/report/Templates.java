package collbench.bench.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.samskivert.mustache.Escapers;
import com.samskivert.mustache.Mustache;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.StringReader;

/** Fills in the templates that lie beside this package. Every value is escaped unless a template says otherwise. */
final class Templates {
    private Templates() {}

    static void write(String template, Object values, OutputStream out) throws IOException {
        String text = Mustache.compiler()
                .withEscaper(value -> Escapers.HTML.escape(printable(value)))
                .withLoader(name -> new StringReader(resource(name)))
                .compile(resource(template))
                .execute(values);
        out.write(text.getBytes(UTF_8));
    }

    static String resource(String name) throws IOException {
        try (InputStream in = requireNonNull(Templates.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    /** Replaces what XML cannot hold even when it is escaped, and what would drive a terminal. */
    static String printable(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Cs}\\uFFFE\\uFFFF&&[^\\n\\t]]", "\uFFFD");
    }
}
