package collbench.bench.report;

import java.util.List;

/** Prose and tables, in a format that is read as it is. */
interface Document {
    void heading(String words);

    void paragraph(String words);

    /** Nothing, if there are none. */
    void items(List<String> lines);

    void table(Block.Table table);
}
