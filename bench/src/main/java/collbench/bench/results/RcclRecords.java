package collbench.bench.results;

import collbench.core.collective.Collective;
import collbench.core.collective.Collectives;
import collbench.core.result.Point;
import collbench.core.result.RunResult;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** rccl-tests' JSON: a flat record for each size and placement. A change of collective or of ranks is a new run. */
final class RcclRecords {
    private final List<ParsedRun> drafts = new ArrayList<>();

    /** Returns false for what is not such a record. Other tools' have a size and bandwidths under the same names. */
    boolean add(JsonNode record) {
        if (!record.has("busBw")
                || !record.has("inPlace")
                || !record.has("type")
                || record.path("size").asLong(-1) < 0) {
            return false;
        }
        String name = record.path("name").asText("").strip();
        String collective = name.isEmpty() ? null : ParsedRun.collectiveOf(name);
        // "ranks" counts processes, and a build without MPI has only "gpus".
        int gpus = record.has("gpus")
                ? record.path("gpus").asInt()
                : record.path("ranks").asInt() * record.path("gpusPerRank").asInt(1);
        Integer ranks = gpus > 0 ? gpus : null;
        if (drafts.isEmpty()
                || !Objects.equals(drafts.getLast().collective, collective)
                || !Objects.equals(drafts.getLast().run.ranks, ranks)) {
            ParsedRun draft = new ParsedRun(ParsedRun.RCCL_TESTS, 0);
            draft.collective = collective;
            draft.run.ranks = ranks;
            draft.run.labels.put("nodes", String.valueOf(record.path("nodes").asInt(1)));
            drafts.add(draft);
        }
        Point.Builder row = new Point.Builder();
        row.bytes = record.path("size").asLong();
        row.type = record.path("type").asText();
        row.op = record.path("redop").asText().isBlank()
                ? "none"
                : record.path("redop").asText();
        row.inPlace = record.path("inPlace").asInt() != 0;
        row.timeUs = JsonLogs.number(record, "time");
        row.algbwGbS = JsonLogs.number(record, "algBw");
        row.busbwGbS = JsonLogs.number(record, "busBw");
        row.wrong = Cells.wholeNumber(record.path("wrong").asText());
        Optional<Collective> known = Optional.ofNullable(collective).flatMap(Collectives::find);
        int blocks = known.filter(Inference::isMadeOfBlocks).isPresent() ? Math.max(1, gpus) : 1;
        row.count = row.bytes / blocks / Math.max(1, ParsedRun.elementBytes(row.type));
        row.root = known.filter(Collective::rooted).isPresent() ? 0 : -1;
        drafts.getLast().rows.add(row);
        return true;
    }

    List<RunResult> finish() {
        return drafts.stream().map(ParsedRun::build).toList();
    }
}
