package collbench.core.result;

/**
 * Operations timed one at a time, each as long as its slowest rank.
 *
 * @param histogram an HdrHistogram of nanoseconds, compressed and in Base64 as in a histogram log
 */
public record Tail(int samples, double minUs, double meanUs, double deviationUs, String histogram) {}
