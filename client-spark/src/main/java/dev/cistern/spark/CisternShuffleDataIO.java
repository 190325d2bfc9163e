package dev.cistern.spark;

import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.shuffle.api.ShuffleDriverComponents;
import org.apache.spark.shuffle.sort.io.LocalDiskShuffleDataIO;

/**
 * The hook through which Spark starts and stops the application, and learns that shuffles outlive
 * executors. {@link CisternShuffleManager} installs it.
 */
public final class CisternShuffleDataIO extends LocalDiskShuffleDataIO {
  public CisternShuffleDataIO(SparkConf conf) {
    super(conf);
  }

  @Override
  public ShuffleDriverComponents driver() {
    // A copied configuration can name this class beside another shuffle manager.
    return SparkEnv.get().shuffleManager() instanceof CisternShuffleManager manager
        ? manager.driver()
        : super.driver();
  }
}
