package dev.cistern.spark.driver;

import dev.cistern.client.Application;
import dev.cistern.client.ApplicationHandle;
import dev.cistern.client.ClientConfig;
import dev.cistern.core.settings.Settings;
import java.util.Map;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.shuffle.api.ShuffleDriverComponents;
import org.apache.spark.shuffle.sort.io.LocalDiskShuffleDriverComponents;
import org.jspecify.annotations.Nullable;

/** Runs one application for as long as its SparkContext lives. */
public final class DriverSide implements ShuffleDriverComponents {
  private final Settings settings;

  /** Tells the executors to forget a removed shuffle. */
  private final ShuffleDriverComponents builtIn = new LocalDiskShuffleDriverComponents();

  private volatile @Nullable Running running;

  private record Running(Application application, MapOutputs outputs) {}

  public DriverSide(Settings settings) {
    this.settings = settings;
  }

  @Override
  public Map<String, String> initializeApplication() {
    // Not in the constructor, whose failures Spark buries in an InvocationTargetException.
    settings.check(ClientConfig.SETTINGS);
    SparkEnv env = SparkEnv.get();
    SparkConf conf = env.conf();
    String host = conf.get("spark.driver.host");
    var outputs = new MapOutputs((MapOutputTrackerMaster) env.mapOutputTracker());
    Application application =
        Application.start(
            settings,
            conf.get("spark.app.name") + " (" + conf.getAppId() + ")",
            conf.get("spark.driver.bindAddress", host),
            host,
            outputs);
    running = new Running(application, outputs);
    return builtIn.initializeApplication();
  }

  public ApplicationHandle handle() {
    Running now = running;
    if (now == null) {
      throw new IllegalStateException("The SparkContext has not started, or has stopped");
    }
    return now.application().handle();
  }

  @Override
  public boolean supportsReliableStorage() {
    return true;
  }

  @Override
  public void removeShuffle(int shuffle, boolean blocking) {
    Running now = running;
    if (now != null) {
      now.outputs().onRemoval(shuffle);
      now.application().release(shuffle);
      builtIn.removeShuffle(shuffle, blocking);
    }
  }

  @Override
  public void cleanupApplication() {
    Running now = running;
    running = null;
    if (now != null) {
      now.application().close();
    }
  }
}
