package dev.cistern.spark.driver;

import dev.cistern.client.LossHandler;
import dev.cistern.spark.shim.SparkShim;
import dev.cistern.spark.task.Locations;
import java.util.function.LongPredicate;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.ShuffleStatus;
import org.apache.spark.scheduler.MapStatus;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.Option;

/** Takes outputs that no longer exist out of Spark's tracker, so that their maps run again. */
final class MapOutputs implements LossHandler {
  private static final Logger log = LoggerFactory.getLogger(MapOutputs.class);

  private final MapOutputTrackerMaster tracker;

  MapOutputs(MapOutputTrackerMaster tracker) {
    this.tracker = tracker;
    // Tasks would wait for a place on the made-up host: for seconds, or in local mode for ever.
    SparkShim.disableReduceLocality(tracker);
  }

  /** All at once, because Spark gives up on a stage that fails a few times in a row. */
  @Override
  public void onLoss(int shuffle, LongPredicate isReadable) {
    int lost = unregister(shuffle, isReadable);
    // Even if none matched: executors may hold a lost attempt that has been replaced since.
    tracker.incrementEpoch();
    if (lost > 0) {
      log.warn("The output of {} map tasks of shuffle {} is lost. They will rerun.", lost, shuffle);
    }
  }

  /**
   * Spark SQL removes shuffles that a query may need again, and Spark would ask an external shuffle
   * service on the made-up host to delete what is still registered.
   */
  void onRemoval(int shuffle) {
    if (SparkShim.cleansUpUnregisteredOutputs()) {
      unregister(shuffle, attempt -> false);
    }
  }

  private int unregister(int shuffle, LongPredicate keep) {
    Option<ShuffleStatus> found = tracker.shuffleStatuses().get(shuffle);
    if (found.isEmpty()) {
      return 0;
    }
    ShuffleStatus outputs = found.get();
    MapStatus[] statuses = outputs.withMapStatuses(MapStatus[]::clone);
    int removed = 0;
    for (int producer = 0; producer < statuses.length; producer++) {
      MapStatus status = statuses[producer];
      if (status != null && Locations.isMadeUp(status.location()) && !keep.test(status.mapId())) {
        // The location names the attempt, so one that has just replaced it stays.
        outputs.removeMapOutput(producer, status.location());
        removed++;
      }
    }
    outputs.invalidateSerializedMapOutputStatusCache();
    return removed;
  }
}
