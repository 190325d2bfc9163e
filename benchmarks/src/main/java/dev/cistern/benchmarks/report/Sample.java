package dev.cistern.benchmarks.report;

/**
 * What one run cost. Times are in seconds.
 *
 * @param serviceCpu of workers and coordinators together, without the store
 * @param workerPeakBytes the sum of the workers' peak resident memory
 */
public record Sample(
    double seconds,
    double readSeconds,
    double sparkCpu,
    double workerCpu,
    double serviceCpu,
    long workerPeakBytes,
    long bytesWritten,
    StoreRequests requests) {}
