package collbench.bench.analysis;

/**
 * What one metric says of each of a night's points.
 *
 * @param changes the logarithm of its ratio to its level, over all launches; NaN where it could not be judged
 * @param alarmed whether the first launch alone showed it as worse
 * @param worse whether all launches together do
 * @param confirmed whether retests have put that beyond doubt
 * @param open whether another launch would help to tell
 * @param persistence what the retests of the sound points say of the noise
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Reading(
        double[] changes,
        boolean[] alarmed,
        boolean[] worse,
        boolean[] better,
        boolean[] confirmed,
        boolean[] open,
        Persistence persistence) {}
