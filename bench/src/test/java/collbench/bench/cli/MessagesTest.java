package collbench.bench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import collbench.bench.engine.RunEvent;
import collbench.core.result.Finding;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class MessagesTest {
    private final StringWriter said = new StringWriter();
    private final Messages messages = new Messages(new PrintWriter(said), () -> said.write("wait\n"));

    @Test
    void theFirstMessageAfterATableWaitsForTheTableToBeRead() {
        messages.warning("before");
        messages.event(new RunEvent.TableEnded());
        messages.finding(new Finding(Finding.Kind.BELOW_FLOOR, "after"));
        messages.warning("later");

        assertThat(said.toString().lines())
                .containsExactly("collbench: warning: before", "wait", "collbench: after", "collbench: warning: later");
    }

    @Test
    void nothingWaitsAfterASignal() {
        messages.event(new RunEvent.TableEnded());
        messages.finding(new Finding(Finding.Kind.INTERRUPTED, "ended"));
        messages.warning("stalls");

        assertThat(said.toString().lines()).containsExactly("collbench: ended", "collbench: warning: stalls");
    }
}
