package dev.cistern.spark;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.cistern.core.model.Ranges;
import dev.cistern.core.settings.SettingException;
import dev.cistern.core.settings.Settings;
import dev.cistern.spark.driver.DriverSide;
import dev.cistern.spark.shim.SparkVersion;
import dev.cistern.spark.task.CisternShuffleHandle;
import dev.cistern.spark.task.ExecutorSide;
import java.util.Arrays;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.shuffle.ShuffleHandle;
import org.apache.spark.shuffle.ShuffleReadMetricsReporter;
import org.apache.spark.shuffle.ShuffleReader;
import org.apache.spark.shuffle.ShuffleWriteMetricsReporter;
import org.apache.spark.shuffle.ShuffleWriter;
import org.apache.spark.shuffle.sort.SortShuffleManager;
import org.apache.spark.shuffle.sort.io.LocalDiskShuffleDataIO;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/**
 * The value of {@code spark.shuffle.manager}. Spark makes one for each SparkContext and executor.
 *
 * <p>It extends Spark's own manager because Spark SQL copies every row for any other, because that
 * class implements whichever interface the running version demands, and to fall back on it.
 */
public final class CisternShuffleManager extends SortShuffleManager {
  private static final String STORAGE_PLUGIN = "spark.shuffle.sort.io.plugin.class";

  private final Settings settings;
  private final @Nullable DriverSide driver;

  private @Nullable ExecutorSide executor;
  private boolean stopped;

  public CisternShuffleManager(SparkConf conf, boolean isDriver) {
    super(onSupportedSpark(conf));
    settings =
        Settings.under(
            "spark.cistern.", Arrays.stream(conf.getAll()).collect(toMap(Tuple2::_1, Tuple2::_2)));
    driver = isDriver ? new DriverSide(settings) : null;
    if (isDriver) {
      adjust(conf);
    }
  }

  private static SparkConf onSupportedSpark(SparkConf conf) {
    SparkVersion.running();
    return conf;
  }

  /** Spark reads these after it has made the manager, so users need not set them. */
  private static void adjust(SparkConf conf) {
    String ours = CisternShuffleDataIO.class.getName();
    String given = conf.get(STORAGE_PLUGIN, ours);
    if (!given.equals(ours) && !given.equals(LocalDiskShuffleDataIO.class.getName())) {
      throw new SettingException(
          "Cistern stores the shuffles, so %s cannot. Unset %s.".formatted(given, STORAGE_PLUGIN));
    }
    conf.set(STORAGE_PLUGIN, ours);
    // Spark's own push shuffle would look for the output in local files.
    conf.set("spark.shuffle.push.enabled", "false");
    // Each loss costs a stage attempt, however little it reruns, and Spark allows three.
    conf.setIfMissing("spark.stage.maxConsecutiveAttempts", "12");
  }

  DriverSide driver() {
    return requireNonNull(driver, "Only the driver registers shuffles");
  }

  @Override
  public <K, V, C> ShuffleHandle registerShuffle(
      int shuffleId, ShuffleDependency<K, V, C> dependency) {
    return driver()
        .place(shuffleId, dependency)
        .<ShuffleHandle>map(home -> new CisternShuffleHandle<>(shuffleId, dependency, home))
        .orElseGet(() -> super.registerShuffle(shuffleId, dependency));
  }

  @Override
  public <K, V> ShuffleWriter<K, V> getWriter(
      ShuffleHandle handle, long mapId, TaskContext context, ShuffleWriteMetricsReporter metrics) {
    if (!(handle instanceof CisternShuffleHandle)) {
      return super.getWriter(handle, mapId, context, metrics);
    }
    CisternShuffleHandle<K, V, Object> shuffle = ours(handle);
    return executor(shuffle).writer(shuffle, context, metrics);
  }

  @Override
  public <K, C> ShuffleReader<K, C> getReader(
      ShuffleHandle handle,
      int startMapIndex,
      int endMapIndex,
      int startPartition,
      int endPartition,
      TaskContext context,
      ShuffleReadMetricsReporter metrics) {
    if (!(handle instanceof CisternShuffleHandle)) {
      return super.getReader(
          handle, startMapIndex, endMapIndex, startPartition, endPartition, context, metrics);
    }
    CisternShuffleHandle<K, Object, C> shuffle = ours(handle);
    return executor(shuffle)
        .reader(
            shuffle,
            Ranges.of(startPartition, endPartition),
            Ranges.of(startMapIndex, endMapIndex),
            context,
            metrics);
  }

  @SuppressWarnings("unchecked")
  private static <K, V, C> CisternShuffleHandle<K, V, C> ours(ShuffleHandle handle) {
    return (CisternShuffleHandle<K, V, C>) handle;
  }

  /** Made by the first task, since only a handle says where the application is. */
  private synchronized ExecutorSide executor(CisternShuffleHandle<?, ?, ?> handle) {
    if (stopped) {
      throw new IllegalStateException("The shuffle manager has stopped");
    }
    if (executor == null) {
      executor = new ExecutorSide(handle.application(), settings, SparkEnv.get());
    }
    return executor;
  }

  @Override
  public synchronized void stop() {
    stopped = true;
    if (executor != null) {
      executor.close();
      executor = null;
    }
    super.stop();
  }
}
