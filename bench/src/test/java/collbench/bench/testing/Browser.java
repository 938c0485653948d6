package collbench.bench.testing;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One tab of a headless Chromium, driven by the DevTools protocol. Only that can emulate a phone, or print for real. */
public final class Browser implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Running chromium;
    private final HttpClient client =
            HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
    private final WebSocket socket;
    private final BlockingQueue<String> messages = new LinkedBlockingQueue<>();
    private final List<JsonNode> events = new ArrayList<>();
    private String session = "";
    private int lastId;

    public Browser(Path profile) throws IOException, InterruptedException {
        Programs.require("chromium");
        chromium = Programs.start(new ProcessBuilder(
                "chromium",
                "--headless",
                "--no-sandbox",
                "--disable-gpu",
                "--disable-dev-shm-usage",
                "--disable-background-networking",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--no-proxy-server",
                "--user-data-dir=" + profile,
                "--remote-debugging-port=0"));
        String address = chromium.awaitErrors("ws://\\S+\\n").replaceFirst("(?s).*?(ws://\\S+).*", "$1");
        socket = client.newWebSocketBuilder()
                .buildAsync(URI.create(address), new Receiver())
                .join();
        JsonNode tab = call("Target.createTarget", Map.of("url", "about:blank")).path("targetId");
        session = call("Target.attachToTarget", Map.of("targetId", tab, "flatten", true))
                .path("sessionId")
                .asText();
        call("Page.enable", Map.of());
        call("Runtime.enable", Map.of());
    }

    /** {@code scheme} is "light" or "dark". */
    public void open(Path page, int width, String scheme) throws IOException, InterruptedException {
        call(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 800, "deviceScaleFactor", 1, "mobile", false));
        call(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
        events.clear();
        call("Page.navigate", Map.of("url", page.toUri().toString()));
        Predicate<JsonNode> loaded = event -> event.path("method").asText().equals("Page.loadEventFired");
        if (events.stream().noneMatch(loaded)) {
            await(loaded);
        }
    }

    /** The value of a script, once it is there. Fails if this or any script of the page has thrown. */
    public JsonNode run(String script) throws IOException, InterruptedException {
        JsonNode answer =
                call("Runtime.evaluate", Map.of("expression", script, "awaitPromise", true, "returnByValue", true));
        assertThat(answer.path("exceptionDetails").toString()).isEmpty();
        assertThat(events).noneMatch(event -> event.path("method").asText().equals("Runtime.exceptionThrown"));
        return answer.at("/result/value");
    }

    /** On A4. */
    public byte[] printToPdf() throws IOException, InterruptedException {
        return Base64.getDecoder()
                .decode(call("Page.printToPDF", Map.of("paperWidth", 8.27, "paperHeight", 11.69))
                        .path("data")
                        .asText());
    }

    @Override
    public void close() {
        session = "";
        send("Browser.close", Map.of());
        chromium.await();
        client.shutdownNow();
    }

    private JsonNode call(String method, Map<String, ?> parameters) throws IOException, InterruptedException {
        send(method, parameters);
        JsonNode reply = await(message -> message.path("id").asInt() == lastId);
        assertThat(reply.path("error").toString()).as(method).isEmpty();
        return reply.path("result");
    }

    private void send(String method, Map<String, ?> parameters) {
        Map<String, ?> message = Map.of("id", ++lastId, "method", method, "params", parameters, "sessionId", session);
        socket.sendText(JSON.valueToTree(message).toString(), true).join();
    }

    private JsonNode await(Predicate<JsonNode> wanted) throws IOException, InterruptedException {
        while (true) {
            JsonNode message = JSON.readTree(Objects.requireNonNull(messages.poll(120, SECONDS), "Chromium is silent"));
            if (wanted.test(message)) {
                return message;
            }
            events.add(message);
        }
    }

    private final class Receiver implements WebSocket.Listener {
        private final StringBuilder message = new StringBuilder();

        @Override
        public @Nullable CompletionStage<?> onText(WebSocket from, CharSequence part, boolean last) {
            message.append(part);
            if (last) {
                messages.add(message.toString());
                message.setLength(0);
            }
            from.request(1);
            return null;
        }
    }
}
