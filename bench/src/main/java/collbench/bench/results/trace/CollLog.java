package collbench.bench.results.trace;

import collbench.bench.results.LogLines;
import collbench.bench.results.trace.LoggedProcess.Comm;
import collbench.bench.results.trace.LoggedProcess.Ends;
import collbench.bench.results.trace.LoggedProcess.Rank;
import collbench.bench.text.Words;
import collbench.core.collective.Collective;
import collbench.core.collective.Collectives;
import collbench.core.data.DataType;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads the logs of one job, as {@code NCCL_DEBUG_SUBSYS=INIT,COLL} makes them: one file for all ranks, or several. */
final class CollLog {
    static final String MARK = "NCCL INFO ";

    /** These log the elements of one rank's block. */
    private static final Set<String> PER_RANK = Set.of("all_gather", "reduce_scatter", "alltoall", "gather", "scatter");

    /** In the order of {@code ncclDataType_t}. */
    private static final List<DataType> TYPES = List.of(DataType.values());

    private final LoggedProcesses processes = new LoggedProcesses();
    private final Map<String, Ends> communicators = new HashMap<>();
    private final Map<String, Optional<Collective>> collectives = new HashMap<>();
    private long kinds;
    private long kindsAtLastDrop;
    private long calls;
    private long directCalls;
    private long damaged;
    private long firstDamagedLine;
    private long repeatedCalls;
    private final Set<String> originals = new LinkedHashSet<>();

    /** Returns whether the file has a call. */
    boolean read(String file, InputStream in, List<String> warnings) throws IOException {
        long callsBefore = calls;
        damaged = 0;
        directCalls = 0;
        repeatedCalls = 0;
        originals.clear();
        List<String> own = new ArrayList<>();
        LogLines.read(in, line -> {
            readLine(file, line);
            if (line.unfinished() && !line.text().isBlank()) {
                own.add("it ends within line " + line.number()
                        + ", so it may be cut short; the calls up to there were read");
            }
        });
        if (damaged > 0) {
            own.add("skipped " + Words.count(damaged, "damaged call") + ", the first on line " + firstDamagedLine
                    + "; NCCL_DEBUG_FILE=nccl.%h.%p.log keeps the ranks' lines apart");
        }
        if (directCalls > 0) {
            own.add(
                    "RCCL made " + Words.count(directCalls, "call")
                            + " of all_gather or reduce_scatter from sends and receives, which may read as alltoall, or be left out; a trace of PyTorch has the true calls");
        }
        if (calls > callsBefore) {
            warnings.addAll(own);
        }
        if (repeatedCalls > 0) {
            warnings.add("skipped "
                    + (calls > callsBefore
                            ? Words.count(repeatedCalls, "call") + " that it shares with "
                            : "as a copy of what is in ")
                    + Words.some(originals, 3, ", "));
        }
        return calls > callsBefore || repeatedCalls > 0;
    }

    /** Of the lowest rank in all files. At least one must have had a call. */
    RankTrace finish() {
        return new LoggedJob(processes.ranks()).trace();
    }

    /** Processes that share a file can leave several messages on a line. */
    private void readLine(String file, LogLines.Line line) {
        String text = line.text().indexOf('\u001b') < 0 ? line.text() : LogLines.withoutNoise(line.text());
        int from = 0;
        for (int mark = text.indexOf(MARK); mark >= 0; ) {
            int start = mark + MARK.length();
            int next = text.indexOf(MARK, start);
            String message = text.substring(start, next < 0 ? text.length() : next);
            if (CollRecord.begins(message)) {
                CollRecord call = CollRecord.parse(message);
                if (call != null) {
                    count(file, text.substring(from, mark), message, call);
                } else if (!line.unfinished() && damaged++ == 0) {
                    firstDamagedLine = line.number();
                }
            } else if (message.startsWith("RCCL DIRECT ") && message.contains("msgSize")) {
                directCalls++;
            } else if (message.contains("- Init COMPLETE")) {
                LoggedProcess process = processes.writerOf(file, text.substring(from, mark));
                if (!process.repeats.isRepeat(file, message)) {
                    open(process, message);
                }
            } else if (message.startsWith("comm 0x") && message.contains(" localRanks ")) {
                LogFields fields = new LogFields(message);
                processes
                        .writerOf(file, text.substring(from, mark))
                        .localRanks
                        .put(fields.hex("comm 0x", ' '), fields.small(" localRanks ", ' '));
            }
            from = start;
            mark = next;
        }
    }

    private void open(LoggedProcess process, String message) {
        LogFields fields = new LogFields(message);
        long address = fields.hex("comm 0x", ' ');
        int rank = fields.small(" rank ", ' ');
        int size = fields.small(" nranks ", ' ');
        int device = fields.small(" cudaDev ", ' ');
        if (address < 0 || rank < 0 || size <= rank || device < 0) {
            return;
        }
        Optional<String> identity = identity(process, fields);
        Comm comm = process.open(address, process.rankOn(device), size, rank);
        Integer localRanks = process.localRanks.remove(address);
        comm.localRanks = localRanks == null ? -1 : localRanks;
        identity.map(shared -> shared + " of " + size).ifPresent(shared -> {
            String nth = shared + " #" + comm.owner.joined.merge(shared, 1, Integer::sum);
            comm.ends = communicators.computeIfAbsent(nth, _ -> new Ends(communicators.size()));
            comm.ends.comms.add(comm);
        });
    }

    /** What all ranks of a communicator log alike. Before NCCL 2.16 there is nothing. */
    private static Optional<String> identity(LoggedProcess process, LogFields fields) {
        Comm parent = process.comms.get(fields.hex(" parent 0x", ' '));
        if (parent != null && parent.ends.number >= 0) {
            long split = Math.max(fields.decimal(" splitCount ", ' '), fields.decimal(" childCount ", ' '));
            return Optional.of(parent.ends.number + "/" + split + "/" + fields.decimal(" color ", ' '));
        }
        long id = fields.hex(" commId 0x", ' ');
        return id < 0 ? Optional.empty() : Optional.of(Long.toHexString(id));
    }

    private void count(String file, String before, String message, CollRecord call) {
        LoggedProcess process = processes.writerOf(file, before);
        if (process.repeats.isRepeat(file, message)) {
            repeatedCalls++;
            originals.add(process.file);
            return;
        }
        Comm comm = process.comms.get(call.comm());
        if (comm == null || comm.size != call.ranks()) {
            comm = process.open(
                    call.comm(), process.anyRank(LoggedProcesses.device(before)), call.ranks(), call.rank());
        }
        calls++;
        comm.owner.hasCalls = true;
        if (comm.owner.dropped) {
            return;
        }
        if (comm.counts == null) {
            comm.counts = new CallCounts(() -> kinds++);
        }
        add(call, comm.rank, comm.counts);
        if (kinds - kindsAtLastDrop > CallCounts.MAX_KINDS / 2) {
            kindsAtLastDrop = kinds;
            dropAllButTheLowestRank();
        }
    }

    private void add(CollRecord call, int self, CallCounts counts) {
        String operation = call.operation();
        if (call.datatype() >= TYPES.size()) {
            counts.leaveOut(Values.printable(operation), "datatype " + call.datatype() + " is not known", 1, 0);
            return;
        }
        DataType type = TYPES.get(call.datatype());
        if (operation.equals("Send") || operation.equals("Recv")) {
            counts.addTransfer(new PeerBatch.Transfer(
                    operation.equals("Send"), type, call.count(), self, call.root(), call.ranks(), call.opCount()));
            return;
        }
        Optional<Collective> collective = collectives.computeIfAbsent(operation, CollLog::collective);
        if (collective.isPresent()) {
            counts.add(
                    collective.get(),
                    type,
                    call.count(),
                    PER_RANK.contains(collective.get().label()));
        } else {
            counts.leaveOut(Values.printable(operation), TorchCall.NO_COLLECTIVE, 1, call.count() * type.bytes());
        }
    }

    /** RCCL adds the name of its way to the collective's: MSCCL, MSCCL++ or the pivot all-to-all. */
    private static Optional<Collective> collective(String operation) {
        return Collectives.find(operation.replaceAll("^mscclFunc|^mscclpp_nccl|Pivot$", ""))
                .filter(found -> PER_RANK.contains(found.label()) || found.reduces() || found.rooted());
    }

    /** Which rank is the lowest is sure only at the end, so the others are kept for as long as they fit. */
    private void dropAllButTheLowestRank() {
        processes.ranks().stream()
                .filter(rank -> rank.hasCalls)
                .sorted(Rank.ORDER)
                .skip(1)
                .forEach(rank -> {
                    rank.dropped = true;
                    rank.comms.forEach(comm -> comm.counts = null);
                });
    }
}
