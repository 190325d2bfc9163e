package dev.cistern.client.read;

import dev.cistern.core.wire.Range;

/**
 * What one consumer reads.
 *
 * @param winners the attempt that counts for each producer in the range, by producer; not copied
 */
@SuppressWarnings("ArrayRecordComponent") // Thousands of tasks share one array, unchanged.
public record ReadSpec(int shuffle, Range partitions, Range producers, long[] winners) {}
