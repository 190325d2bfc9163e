package dev.cistern.spark.driver;

import dev.cistern.client.Application;
import dev.cistern.client.ApplicationHandle;
import dev.cistern.client.ClientConfig;
import dev.cistern.core.settings.Setting;
import dev.cistern.core.settings.Settings;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.shuffle.api.ShuffleDriverComponents;
import org.apache.spark.shuffle.sort.io.LocalDiskShuffleDriverComponents;
import org.jspecify.annotations.Nullable;

/** Runs one application for as long as its SparkContext lives. */
public final class DriverSide implements ShuffleDriverComponents {
  private static final Setting<Boolean> FALLBACK =
      Setting.flag(
          "fallback", false, "Whether Spark's own shuffle takes a shuffle that Cistern cannot.");

  private final Settings settings;

  /** Tells the executors to forget a removed shuffle. */
  private final ShuffleDriverComponents builtIn = new LocalDiskShuffleDriverComponents();

  /** The shuffles that fell back, for as long as a job could use them. */
  private final Map<ShuffleDependency<?, ?, ?>, Integer> onExecutors =
      Collections.synchronizedMap(new WeakHashMap<>());

  private final AtomicBoolean hasShuffled = new AtomicBoolean();
  private volatile @Nullable Running running;

  private record Running(Gate gate, MapOutputs outputs) {}

  public DriverSide(Settings settings) {
    this.settings = settings;
  }

  @Override
  public Map<String, String> initializeApplication() {
    // Not in the constructor, whose failures Spark buries in an InvocationTargetException.
    settings.check(Stream.concat(ClientConfig.SETTINGS.stream(), Stream.of(FALLBACK)).toList());
    SparkEnv env = SparkEnv.get();
    SparkConf conf = env.conf();
    String host = conf.get("spark.driver.host");
    var outputs = new MapOutputs((MapOutputTrackerMaster) env.mapOutputTracker());
    Supplier<Application> start =
        () ->
            Application.start(
                settings,
                conf.get("spark.app.name") + " (" + conf.getAppId() + ")",
                conf.get("spark.driver.bindAddress", host),
                host,
                outputs);
    boolean fallback = settings.get(FALLBACK);
    if (!fallback) {
      // No executor will ever hold output, so there is nothing to track.
      conf.setIfMissing("spark.dynamicAllocation.shuffleTracking.enabled", "false");
    }
    Gate gate = fallback ? FallbackGate.open(start) : new Gate.Always(start.get());
    running = new Running(gate, outputs);
    return builtIn.initializeApplication();
  }

  /** The application that takes a new shuffle, or none if Spark's own shuffle is to. */
  public Optional<ApplicationHandle> place(int shuffle, ShuffleDependency<?, ?, ?> dependency) {
    Running now = running;
    if (now == null) {
      throw new IllegalStateException("The SparkContext has not started, or has stopped");
    }
    // No earlier hook is given the context.
    if (!hasShuffled.getAndSet(true)) {
      ShuffleTracking.limitTo(onExecutors::containsValue, dependency.rdd().context());
    }
    Optional<ApplicationHandle> home = now.gate().admit(shuffle);
    if (home.isEmpty()) {
      onExecutors.put(dependency, shuffle);
    }
    return home;
  }

  /** Spark asks anew for each lost executor. A no costs only outputs that were on its disk. */
  @Override
  public boolean supportsReliableStorage() {
    return onExecutors.isEmpty();
  }

  @Override
  public void removeShuffle(int shuffle, boolean blocking) {
    Running now = running;
    if (now != null) {
      now.outputs().onRemoval(shuffle);
      now.gate().release(shuffle);
      builtIn.removeShuffle(shuffle, blocking);
    }
  }

  @Override
  public void cleanupApplication() {
    Running now = running;
    running = null;
    if (now != null) {
      now.gate().close();
    }
  }
}
