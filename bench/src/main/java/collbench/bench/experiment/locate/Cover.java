package collbench.bench.experiment.locate;

import collbench.bench.experiment.locate.Meetings.Meeting;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Finds few parts that explain the meetings that were slow for one local rank at one size. It takes the part that explains
 * most, sets all its meetings aside, and goes on with the rest. What no part explains is a slow link.
 */
final class Cover {
    /** So that a known uplink is not displaced by nearly the same hosts. */
    private static final double WEIGHT_OF_INFERRED = 0.8;

    private final Meetings meetings;
    private final BitSet slow;
    private final BitSet explained;
    private final int localRank;
    private final int size;

    /** @param explained the meetings to pass over; it gains those that the claims explain */
    Cover(Meetings meetings, BitSet slow, BitSet explained, int localRank, int size) {
        this.meetings = meetings;
        this.slow = (BitSet) slow.clone();
        this.slow.andNot(explained);
        this.explained = explained;
        this.localRank = localRank;
        this.size = size;
    }

    List<Claim> claims(Collection<Part.Uplink> known) {
        List<Claim> claims = new ArrayList<>();
        List<Part> candidates = candidates(known);
        while (true) {
            Part best = null;
            double most = 0;
            for (Part part : candidates) {
                boolean inferred = part instanceof Part.Uplink && !known.contains(part);
                double score = score(part) * (inferred ? WEIGHT_OF_INFERRED : 1);
                if (score > most) {
                    best = part;
                    most = score;
                }
            }
            if (best == null) {
                break;
            }
            claims.add(claim(best, Suspicion.ofShared(localRank, size), using(best)));
        }
        for (int index : slow.stream().toArray()) {
            Meeting meeting = meetings.all().get(index);
            claims.add(claim(new Part.Link(meeting.hosts()), Suspicion.ofPair(localRank, size), List.of(meeting)));
        }
        return claims;
    }

    /** The hosts that were slow with most of their partners. */
    IntStream slowEnds() {
        int[] slowOfHost = slowOfHost();
        return IntStream.range(0, meetings.hosts())
                .filter(host -> Suspicion.pointsToEnd(slowOfHost[host], meetings.count(host)));
    }

    /** See {@link Sides#find}; none if no uplink can be slow. */
    List<BitSet> sides() {
        return anyOftenSlow() ? new Sides(meetings, slow, explained).find() : List.of();
    }

    private List<Part> candidates(Collection<Part.Uplink> known) {
        int[] slowOfHost = slowOfHost();
        List<Part> candidates = new ArrayList<>();
        IntStream.range(0, meetings.hosts())
                .filter(host -> slowOfHost[host] > 1)
                .forEach(host -> candidates.add(new Part.End(host)));
        if (anyOftenSlow()) {
            candidates.addAll(known);
            sides().stream().skip(1).forEach(side -> candidates.add(new Part.Uplink(side, "")));
        }
        return candidates;
    }

    /** The hosts on the smaller side of an uplink cross it in half their meetings or more. */
    private boolean anyOftenSlow() {
        int[] slowOfHost = slowOfHost();
        return IntStream.range(0, meetings.hosts())
                .anyMatch(host -> slowOfHost[host] > 1 && 3 * slowOfHost[host] >= meetings.count(host));
    }

    private int[] slowOfHost() {
        int[] counts = new int[meetings.hosts()];
        slow.stream().mapToObj(meetings.all()::get).forEach(meeting -> {
            counts[meeting.hosts().low()]++;
            counts[meeting.hosts().high()]++;
        });
        return counts;
    }

    /** Above 0 if over two thirds of the part's meetings are slow, and more than one is. */
    private int score(Part part) {
        BitSet side = side(part);
        int crossing = 0;
        int slowCrossing = 0;
        int endsInside = 0;
        int slowEndsInside = 0;
        for (int host = side.nextSetBit(0); host >= 0; host = side.nextSetBit(host + 1)) {
            for (int nth = 0; nth < meetings.count(host); nth++) {
                int open = explained.get(meetings.index(host, nth)) ? 0 : 1;
                int wasSlow = slow.get(meetings.index(host, nth)) ? 1 : 0;
                if (side.get(meetings.partner(host, nth))) {
                    endsInside += open;
                    slowEndsInside += wasSlow;
                } else {
                    crossing += open;
                    slowCrossing += wasSlow;
                }
            }
        }
        // Hosts that are also slow with each other are slow themselves, whatever their uplink does.
        boolean hostsAreSlow = part instanceof Part.Uplink
                && (3 * slowEndsInside > endsInside
                        || Suspicion.pointsToEnd(
                                slow.cardinality() - slowCrossing - slowEndsInside / 2,
                                meetings.all().size() - explained.cardinality() - crossing - endsInside / 2));
        return slowCrossing < 2 || hostsAreSlow ? 0 : 3 * slowCrossing - 2 * crossing;
    }

    private List<Meeting> using(Part part) {
        BitSet side = side(part);
        return side.stream()
                .boxed()
                .flatMap(host -> meetings.of(host)
                        .filter(meeting -> !side.get(meeting.hosts().other(host)) && !explained.get(meeting.index())))
                .toList();
    }

    private Claim claim(Part part, Suspicion suspicion, List<Meeting> using) {
        Claim claim = Claim.of(part, suspicion, using, meeting -> slow.get(meeting.index()));
        for (Meeting meeting : using) {
            explained.set(meeting.index());
            slow.clear(meeting.index());
        }
        return claim;
    }

    private static BitSet side(Part part) {
        if (part instanceof Part.Uplink uplink) {
            return uplink.side();
        }
        BitSet alone = new BitSet();
        alone.set(((Part.End) part).host());
        return alone;
    }
}
