package dev.cistern.spark.task;

import org.apache.spark.storage.BlockManagerId;
import org.apache.spark.storage.BlockManagerId$;
import scala.Option;

/**
 * Where Spark is told that an output is. It forgets all outputs of a lost host or a blamed
 * executor, so the host does not exist and each attempt has an executor of its own.
 */
public final class Locations {
  private static final String HOST = "cistern.invalid";

  private Locations() {}

  static BlockManagerId of(long attempt) {
    return BlockManagerId$.MODULE$.apply("cistern-" + attempt, HOST, 1, Option.empty());
  }

  /** False for the output of a shuffle that fell back. */
  public static boolean isMadeUp(BlockManagerId location) {
    return location.host().equals(HOST);
  }
}
