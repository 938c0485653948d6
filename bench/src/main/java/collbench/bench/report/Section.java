package collbench.bench.report;

import java.util.List;
import java.util.Map;

/** A part of the report. A new one is a class and a line in {@link HtmlReport}. */
interface Section {
    /** {@code open} cards are shown at once, the others on a click. The banner links to a card by its {@code id}. */
    record Card(String id, String title, boolean open, List<Block> blocks) {
        /** One that nothing links to. */
        Card(String title, boolean open, List<Block> blocks) {
            this("", title, open, blocks);
        }

        boolean hasId() {
            return !id.isEmpty();
        }

        /** For the template, which picks a block's part by its name. */
        List<Map<String, Block>> parts() {
            return blocks.stream()
                    .map(block -> Map.of("is" + block.getClass().getSimpleName(), block))
                    .toList();
        }
    }

    /** None where the input has nothing for this section. */
    List<Card> cards(ReportInput input);
}
