package dev.cistern.chaos.driver;

import java.io.Serializable;
import java.util.List;

/**
 * How a job that succeeded went.
 *
 * @param maps how many map tasks it needs when nothing fails
 * @param reruns the index of a map task for each of its runs beyond the first
 */
public record Outcome<T>(T answer, int maps, List<Integer> reruns, int failedTasks)
    implements Serializable {}
