package collbench.bench.experiment.tune;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import collbench.bench.engine.Experiment;
import collbench.bench.engine.RankGroup;
import collbench.bench.engine.Refusal;
import collbench.bench.engine.RunEvent;
import collbench.bench.engine.RunListener;
import collbench.bench.engine.Session;
import collbench.bench.engine.measure.Buffers;
import collbench.bench.engine.measure.Capacity;
import collbench.bench.engine.measure.SizeRange;
import collbench.bench.results.AtomicFile;
import collbench.bench.results.ResultFiles;
import collbench.bench.text.TuneWords;
import collbench.core.BenchException;
import collbench.core.ExitStatus;
import collbench.core.algorithm.Algorithms;
import collbench.core.backend.Job;
import collbench.core.backend.Member;
import collbench.core.backend.Memory;
import collbench.core.backend.Tuner;
import collbench.core.backend.Tuner.Candidate;
import collbench.core.backend.Tuner.Rule;
import collbench.core.backend.Tuner.RulesFile;
import collbench.core.result.Finding;
import collbench.core.result.Skip;
import collbench.core.result.Tuning;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/** Finds the library's fastest settings and writes them as its rules file, or measures the rules of an existing one. */
public final class Tune implements Experiment {
    private static final long HOST_MAX_BYTES = 16 << 20;
    private static final long GPU_MAX_BYTES = 256 << 20;
    private static final int MOST_FILE_BYTES = 4 << 20;
    /** The timed code runs once a batch, and the last compiler takes it after some 250. */
    private static final int WARMUP_BATCHES = 300;

    private static final long WARMUP_US = 200_000;

    private record Prepared(Tuner tuner, int hosts, List<Task> tasks, boolean hasRules, Buffers buffers) {}

    private final TuneOptions options;
    private final Consumer<Optional<String>> lastWords;
    private final List<Rule> rules = new ArrayList<>();
    private final List<Tuning.Size> sizes = new ArrayList<>();
    /** Told after each target, so that those with one reason share a line. */
    private final List<Skip> refused = new ArrayList<>();

    private @Nullable Prepared prepared;
    private long stepsDone;

    /** @param lastWords told what to say if the process dies, whenever that changes */
    public Tune(TuneOptions options, Consumer<Optional<String>> lastWords) {
        this.options = options;
        this.lastWords = lastWords;
    }

    @Override
    public boolean prepare(Session session, RunListener listener) {
        RankGroup world = session.world();
        int ranks = world.communicator().size();
        long[] firsts = {session.firstOfHost() ? 1 : 0};
        session.job().allReduce(firsts, Job.Fold.SUM);
        int hosts = (int) firsts[0];
        List<Memory> memories =
                world.communicator().members().stream().map(Member::memory).toList();
        Tuner tuner = world.agree(() -> session.selection()
                .backend()
                .tuner(world.peers(), hosts, memories, session.selection().options()));
        if (ranks < 2) {
            throw new Refusal(ExitStatus.BAD_INPUT, "tune needs at least 2 ranks; start as many as your jobs have");
        }
        Optional<RulesFile> file = open(session, tuner);

        Capacity capacity = Capacity.of(range(memories.getFirst(), file), session);
        TunePlan plan = new TunePlan(options, tuner, ranks, capacity.sizes(), world.communicator()::refusal);
        List<Task> tasks = world.agree(() -> file.map(plan::verifications).orElseGet(plan::searches));
        session.record(result -> {
            capacity.dropped().ifPresent(result.skipped::add);
            result.skipped.addAll(plan.skipped().stream().distinct().toList());
        });
        tuner.overrides().forEach(listener::warning);
        file.ifPresent(read -> {
            read.warnings().forEach(listener::warning);
            if (!options.commutative()) {
                Harm.ofOrder(read.rules()).forEach(listener::finding);
            }
        });
        boolean hasRules = file.filter(
                        read -> !read.rules().isEmpty() || !read.others().isEmpty())
                .isPresent();
        prepared = new Prepared(
                tuner,
                hosts,
                tasks,
                hasRules,
                new Buffers(world, Algorithms.LIBRARY, capacity.sizes().getLast(), 0, LibraryTestbed.PAGE_TABLE_BYTES));
        record(session, Map.of());
        return false;
    }

    @Override
    public void run(Session session, RunListener listener) {
        Prepared ready = requireNonNull(prepared);
        long steps = ready.tasks.stream().mapToLong(Task::steps).sum();
        // One seed, so that all workers take the candidates in one order.
        Random random = new Random(1);
        Duel duel = new Duel(steps, options.verify(), random);
        boolean thresholdsMove = session.job().max(Malloc.fixedThresholds().isEmpty() ? 1 : 0) == 1;
        for (Task task : ready.tasks) {
            // A new rule must win in any program. An old one is not called slower for what it may never meet.
            boolean chargesScratch = !options.verify() && thresholdsMove && ready.tuner.allocatesScratch(task.target());
            if (chargesScratch) {
                Malloc.keepFreedMemory();
            }
            LibraryTestbed testbed = new LibraryTestbed(
                    session.world(),
                    ready.tuner,
                    task.target(),
                    ready.buffers,
                    chargesScratch,
                    observer(session, listener, task));
            warm(testbed, task.sizes().getFirst());
            Task.Found found = task.run(
                    testbed,
                    duel,
                    random,
                    () -> listener.event(new RunEvent.Advanced(++stepsDone, steps, "steps", Optional.empty())));
            testbed.close();
            listener.event(new RunEvent.Skipped(List.copyOf(refused)));
            refused.clear();
            rules.addAll(found.rules());
            sizes.addAll(found.sizes());
            record(session, Map.of());
            listener.event(new RunEvent.Checkpoint());
        }
        ready.buffers.close();
        ready.tuner.cautions(rules).forEach(listener::warning);
        if (options.verify()) {
            Harm.findings(sizes, ready.hasRules).forEach(listener::finding);
        }
        session.progress().phase("writing " + options.rules());
        record(session, session.world().agree(() -> session.leads() ? handOver(session, ready.tuner) : Map.of()));
    }

    /** Only the worker that leads needs to see the file. */
    private Optional<RulesFile> open(Session session, Tuner tuner) {
        session.progress().phase("opening " + options.rules());
        String text = session.world().agree(() -> session.leads() ? readOrTry() : "");
        if (!options.verify()) {
            return Optional.empty();
        }
        String shared = new String(session.job().broadcast(text.getBytes(UTF_8)), UTF_8);
        return Optional.of(session.world().agree(() -> {
            try {
                return tuner.read(shared);
            } catch (BenchException e) {
                throw BenchException.badInput(options.rules() + ": " + e.getMessage());
            }
        }));
    }

    private String readOrTry() {
        if (!options.verify()) {
            AtomicFile.checkWritable(options.rules());
            return "";
        }
        try (InputStream in = Files.newInputStream(options.rules())) {
            byte[] bytes = in.readNBytes(MOST_FILE_BYTES + 1);
            if (bytes.length > MOST_FILE_BYTES) {
                throw BenchException.badInput(options.rules() + ": it is too large for a rules file");
            }
            return new String(bytes, UTF_8);
        } catch (IOException e) {
            throw BenchException.badInput(options.rules() + ": " + ResultFiles.reason(e));
        }
    }

    /** Without {@code -e}, a file is measured up to its last rule, and to that rule's end if it has one. */
    private SizeRange range(Memory memory, Optional<RulesFile> file) {
        long usualBytes = memory.onHost() ? HOST_MAX_BYTES : GPU_MAX_BYTES;
        long lastBytes = file.stream()
                .flatMap(read -> read.rules().stream())
                .mapToLong(rule ->
                        rule.toBytes() < Long.MAX_VALUE ? rule.toBytes() : Math.max(usualBytes, rule.fromBytes()))
                .max()
                .orElse(usualBytes);
        long maxBytes = options.maxBytes().orElse(Math.max(options.minBytes(), lastBytes));
        // The end itself too, where the steps pass over it.
        List<Long> steps =
                new ArrayList<>(new SizeRange(options.minBytes(), maxBytes, 0, options.stepFactor()).sizes());
        if (steps.getLast() < maxBytes) {
            steps.add(maxBytes);
        }
        return new SizeRange(options.minBytes(), maxBytes, 0, 1, steps);
    }

    private static void warm(Testbed testbed, long bytes) {
        testbed.connect(List.of());
        DoubleSupplier timer =
                requireNonNull(testbed.timers(List.of(), bytes, false).get(Testbed.Default.DEFAULT));
        double spentUs = 0;
        for (int batch = 0; batch < WARMUP_BATCHES && spentUs < WARMUP_US; batch++) {
            spentUs += Math.max(LibraryTestbed.BATCH_NS / 1e3, timer.getAsDouble());
        }
    }

    private Map<String, String> handOver(Session session, Tuner tuner) {
        if (!options.verify()) {
            String text = tuner.write(TuneWords.heading(session.result()), rules);
            AtomicFile.write(options.rules(), out -> out.write(text.getBytes(UTF_8)));
        }
        Map<String, String> variables = new LinkedHashMap<>(tuner.variables(file()));
        if (rules.stream().anyMatch(rule -> tuner.allocatesScratch(rule.target()))) {
            variables.putAll(Malloc.fixedThresholds());
        }
        return variables;
    }

    private Path file() {
        return options.rules().toAbsolutePath();
    }

    private void record(Session session, Map<String, String> variables) {
        Prepared ready = requireNonNull(prepared);
        Tuning tuning = new Tuning(
                ready.tuner.library(),
                file().toString(),
                options.verify(),
                ready.hosts,
                variables,
                rules.stream().flatMap(rule -> withGain(rule).stream()).toList(),
                List.copyOf(sizes));
        session.record(result -> result.tuning = tuning);
    }

    /** Empty for a rule of which nothing could be measured. */
    private Optional<Tuning.Rule> withGain(Rule rule) {
        String collective = rule.target().label();
        return sizes.stream()
                .filter(size -> size.collective().equals(collective) && Verification.covers(rule, size.bytes()))
                .mapToDouble(size -> Math.log(requireNonNull(size.gain()).speedup()))
                .average()
                .stream()
                .mapToObj(mean -> new Tuning.Rule(
                        collective,
                        rule.fromBytes(),
                        rule.toBytes() == Long.MAX_VALUE ? null : rule.toBytes(),
                        rule.candidate().label(),
                        Math.exp(mean)))
                .findFirst();
    }

    private LibraryTestbed.Observer observer(Session session, RunListener listener, Task task) {
        return new LibraryTestbed.Observer() {
            @Override
            public void running(Optional<String> words) {
                if (session.leads()) {
                    lastWords.accept(words);
                }
            }

            @Override
            public void refused(Candidate candidate, String reason) {
                refused.add(skip(candidate, reason));
                if (options.verify()) {
                    listener.finding(new Finding(
                            Finding.Kind.FAULT,
                            "a rule names " + name(candidate) + ", which cannot be used: " + reason));
                }
            }

            @Override
            public void wrongData(Candidate candidate, String text) {
                skip(candidate, "it gave wrong data");
                listener.finding(new Finding(Finding.Kind.WRONG_DATA, text));
            }

            private Skip skip(Candidate candidate, String reason) {
                Skip skip = new Skip(name(candidate), reason);
                session.record(result -> result.skipped.add(skip));
                return skip;
            }

            private String name(Candidate candidate) {
                return task.target().label() + ":" + candidate.label();
            }
        };
    }
}
