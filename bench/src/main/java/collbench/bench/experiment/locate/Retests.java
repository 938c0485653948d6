package collbench.bench.experiment.locate;

import static java.util.Objects.requireNonNull;

import collbench.bench.experiment.locate.Meetings.Meeting;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Measures the claims again until each is confirmed or cleared, as many at once as have no host in common. */
final class Retests {
    private static final int MOST_CONTROLS = 8;
    private static final int MOST_CONTROL_CANDIDATES = 4096;
    /** Noise is in the controls' times too, so a wide allowance for it on top of them would count it twice. */
    private static final double MOST_OVER_CONTROLS = 2;
    /** A link is retested while at most this fraction of the hosts' number of links is, so that congestion clears. */
    private static final int HOSTS_PER_RETESTED_LINK = 8;

    private final NetworkSurvey survey;
    private final int mostLinks;
    /** Meetings that were fine. What slows them too, such as another job's traffic, says nothing against a suspect. */
    private final List<Meeting> good;

    private final Random random = new Random(1);

    Retests(NetworkSurvey survey) {
        this.survey = survey;
        this.mostLinks = Math.max(1, survey.meetings.hosts() / HOSTS_PER_RETESTED_LINK);
        this.good = new ArrayList<>(survey.meetings.all().stream()
                .filter(survey::wasFine)
                .limit(MOST_CONTROL_CANDIDATES)
                .toList());
    }

    void settle(List<Claim> claims) {
        List<Claim> open = new ArrayList<>(claims);
        while (!open.isEmpty()) {
            retest(open);
            open.removeIf(claim -> !claim.suspicion().open());
        }
    }

    private void retest(List<Claim> open) {
        Set<Meeting> round = new LinkedHashSet<>();
        BitSet busy = new BitSet();
        List<Claim> taken = new ArrayList<>();
        for (Claim claim : open) {
            List<Meeting> more = claim.nextRetest().stream()
                    .filter(one -> !round.contains(one))
                    .toList();
            boolean crowded = claim.part() instanceof Part.Link && !more.isEmpty() && round.size() >= mostLinks;
            if (!crowded && more.stream().allMatch(meeting -> isFree(busy, meeting))) {
                more.forEach(meeting -> occupy(busy, meeting));
                round.addAll(more);
                taken.add(claim);
            }
        }
        List<Meeting> controls = controls(busy);
        round.addAll(controls);
        Map<Meeting, float[]> times = new HashMap<>();
        measure(List.copyOf(round), "retesting", times);
        Map<Meeting, float[]> controlTimes = controls.isEmpty() ? new HashMap<>() : times;
        if (controls.isEmpty() && !taken.stream().allMatch(claim -> claim.part() instanceof Part.Rail)) {
            // Among few hosts there is no room beside the suspects, so the controls come right after them.
            controls.addAll(controls(new BitSet()));
            measure(controls, "retesting good hosts, to compare", controlTimes);
        }
        for (Claim claim : taken) {
            Suspicion suspicion = claim.suspicion();
            List<Meeting> own = claim.nextRetest();
            int tier = survey.tier(own.getFirst().hosts());
            int size = suspicion.size;
            double slowdown = slowdown(own, times, suspicion.localRank, size);
            double typicalUs = survey.typicalUs(tier, suspicion.localRank, size);
            double drift;
            if (claim.part() instanceof Part.Rail) {
                // The other rails of the same hosts are its standard and its controls.
                slowdown *= typicalUs / survey.typicalUs(tier, size);
                typicalUs = survey.typicalUs(tier, size);
                drift = median(IntStream.range(0, survey.localRanks)
                        .filter(other -> other != suspicion.localRank)
                        .mapToDouble(other -> slowdown(own, times, other, size)));
            } else {
                drift = controls.isEmpty() ? 1 : slowdown(controls, controlTimes, suspicion.localRank, size);
            }
            double limit = survey.limit(tier, suspicion.localRank, size);
            suspicion.retested(slowdown, Math.max(limit, drift * Math.min(limit, MOST_OVER_CONTROLS)), typicalUs);
        }
    }

    private void measure(List<Meeting> round, String purpose, Map<Meeting, float[]> times) {
        List<float[]> measured = round.isEmpty() ? List.of() : survey.measure(round, purpose);
        IntStream.range(0, round.size()).forEach(i -> times.put(round.get(i), measured.get(i)));
    }

    private List<Meeting> controls(BitSet busy) {
        Collections.shuffle(good, random);
        List<Meeting> controls = new ArrayList<>();
        for (Meeting meeting : good) {
            if (controls.size() < Math.min(mostLinks, MOST_CONTROLS) && isFree(busy, meeting)) {
                occupy(busy, meeting);
                controls.add(meeting);
            }
        }
        return controls;
    }

    private double slowdown(List<Meeting> meetings, Map<Meeting, float[]> times, int localRank, int size) {
        return median(meetings.stream()
                .mapToDouble(meeting -> requireNonNull(times.get(meeting))[survey.slot(localRank, size)]
                        / survey.typicalUs(survey.tier(meeting.hosts()), localRank, size)));
    }

    private static double median(DoubleStream values) {
        return PairBaseline.quantile(values, 0.5);
    }

    private static boolean isFree(BitSet busy, Meeting meeting) {
        return !busy.get(meeting.hosts().low()) && !busy.get(meeting.hosts().high());
    }

    private static void occupy(BitSet busy, Meeting meeting) {
        busy.set(meeting.hosts().low());
        busy.set(meeting.hosts().high());
    }
}
