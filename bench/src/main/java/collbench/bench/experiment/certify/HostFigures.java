package collbench.bench.experiment.certify;

import static java.util.Objects.requireNonNull;

import collbench.core.BenchException;
import de.siegmar.fastcsv.reader.CommentStrategy;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The bus bandwidth that the ranks of one host should reach, by device and number of ranks. */
record HostFigures(List<Row> rows) {
    record Row(String device, int ranks, double gbS, String source) {}

    private static final List<String> HEADINGS = List.of("device", "ranks", "gb_s", "source");

    /** The user's file, or else the built-in one. */
    static HostFigures load(Optional<Path> file) {
        try (InputStream in = file.isPresent()
                ? new FileInputStream(file.get().toFile())
                : requireNonNull(HostFigures.class.getResourceAsStream("host-figures.csv"))) {
            return parse(in, file.map(Path::toString).orElse(""));
        } catch (IOException e) {
            throw BenchException.badInput("--host-figures: cannot read " + e.getMessage());
        } catch (BenchException | CsvParseException e) {
            throw BenchException.badInput("--host-figures " + file.orElseThrow() + ": " + e.getMessage());
        }
    }

    Optional<Expectation> find(String device, int ranks) {
        return rows.stream()
                .filter(row -> row.device.equalsIgnoreCase(device.strip()) && row.ranks == ranks)
                .findFirst()
                .map(row -> new Expectation(row.gbS, row.source));
    }

    private static HostFigures parse(InputStream in, String file) throws IOException {
        HostFigures figures = new HostFigures(new ArrayList<>());
        try (CsvReader<CsvRecord> csv = CsvReader.builder()
                .detectBomHeader(true)
                .commentStrategy(CommentStrategy.SKIP)
                .allowExtraFields(true)
                .allowMissingFields(true)
                .ofCsvRecord(in)) {
            for (CsvRecord line : csv) {
                List<String> cells =
                        line.getFields().stream().map(String::strip).toList();
                if (!cells.getFirst().equalsIgnoreCase(HEADINGS.getFirst())
                        && !String.join("", cells).isEmpty()) {
                    figures.add(cells, line.getStartingLineNumber(), file);
                }
            }
        }
        if (figures.rows.isEmpty()) {
            throw BenchException.badInput("it holds no figure");
        }
        return figures;
    }

    private void add(List<String> cells, long line, String file) {
        if (cells.size() != HEADINGS.size()
                || !cells.get(1).matches("[1-9]\\d{0,5}")
                || !cells.get(2).matches("(?=.*[1-9])\\d{1,9}(\\.\\d+)?")) {
            throw BenchException.badInput("line " + line + " must read " + String.join(",", HEADINGS)
                    + ", as in NVIDIA H200,8,361,the contract");
        }
        int ranks = Integer.parseInt(cells.get(1));
        if (find(cells.getFirst(), ranks).isPresent()) {
            throw BenchException.badInput("line " + line + " is a second figure for " + ranks + " " + cells.getFirst());
        }
        String source = (cells.getLast() + (file.isEmpty() ? "" : " (" + file + ")")).strip();
        rows.add(new Row(cells.getFirst(), ranks, Double.parseDouble(cells.get(2)), source));
    }
}
