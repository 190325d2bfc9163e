package dev.cistern.spark.shim;

import static java.lang.invoke.MethodHandles.dropArguments;
import static java.lang.invoke.MethodHandles.insertArguments;
import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import org.apache.spark.Aggregator;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.Partitioner;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.TaskContext;
import org.apache.spark.scheduler.MapStatus;
import org.apache.spark.scheduler.MapStatus$;
import org.apache.spark.serializer.Serializer;
import org.apache.spark.storage.BlockManagerId;
import org.apache.spark.util.collection.ExternalSorter;
import scala.Option;
import scala.math.Ordering;

/** The calls that differ between versions. All other code links against each of them unchanged. */
public final class SparkShim {
  private static final SparkVersion VERSION = SparkVersion.running();
  private static final boolean HAS_CHECKSUMS = VERSION.isAtLeast(new SparkVersion(4, 1));

  // Static and final, so that the JIT compiler inlines them.
  private static final MethodHandle NEW_STATUS;
  private static final MethodHandle NEW_SORTER;
  private static final MethodHandle CHECKSUMS_OF;
  private static final MethodHandle UPDATE_CHECKSUM;
  private static final MethodHandle SUM_CHECKSUMS;

  static {
    MethodHandles.Lookup lookup = MethodHandles.publicLookup();
    MethodType status = methodType(MapStatus.class, BlockManagerId.class, long[].class, long.class);
    MethodType sorter =
        methodType(
            void.class,
            TaskContext.class,
            Option.class,
            Option.class,
            Option.class,
            Serializer.class);
    MethodType checksumsOf = methodType(Object[].class, ShuffleDependency.class);
    MethodType update = methodType(void.class, Object.class, Object.class, Object.class);
    MethodType sum = methodType(long.class, Object[].class);
    try {
      if (HAS_CHECKSUMS) {
        Class<?> checksum = Class.forName("org.apache.spark.shuffle.checksum.RowBasedChecksum");
        Class<?> checksums = checksum.arrayType();
        NEW_STATUS =
            lookup.bind(MapStatus$.MODULE$, "apply", status.appendParameterTypes(long.class));
        NEW_SORTER =
            insertArguments(
                lookup.findConstructor(
                    ExternalSorter.class, sorter.appendParameterTypes(checksums)),
                sorter.parameterCount(),
                Array.newInstance(checksum, 0));
        CHECKSUMS_OF =
            lookup
                .findVirtual(ShuffleDependency.class, "rowBasedChecksums", methodType(checksums))
                .asType(checksumsOf);
        UPDATE_CHECKSUM =
            lookup.findVirtual(checksum, "update", update.dropParameterTypes(0, 1)).asType(update);
        SUM_CHECKSUMS =
            lookup
                .findStatic(
                    checksum, "getAggregatedChecksumValue", methodType(long.class, checksums))
                .asType(sum);
      } else {
        NEW_STATUS =
            dropArguments(
                lookup.bind(MapStatus$.MODULE$, "apply", status),
                status.parameterCount(),
                long.class);
        NEW_SORTER = lookup.findConstructor(ExternalSorter.class, sorter);
        CHECKSUMS_OF =
            dropArguments(
                MethodHandles.constant(Object[].class, new Object[0]), 0, ShuffleDependency.class);
        UPDATE_CHECKSUM = MethodHandles.empty(update);
        SUM_CHECKSUMS = MethodHandles.empty(sum);
      }
    } catch (ReflectiveOperationException e) {
      throw mismatch(e);
    }
  }

  private SparkShim() {}

  private static LinkageError mismatch(ReflectiveOperationException e) {
    return new LinkageError("This build of Spark " + VERSION + " differs from Apache's: " + e, e);
  }

  /** Turns off {@code spark.shuffle.reduceLocality.enabled}, which Spark reads before any hook. */
  public static void disableReduceLocality(MapOutputTrackerMaster tracker) {
    try {
      Field enabled = MapOutputTrackerMaster.class.getDeclaredField("shuffleLocalityEnabled");
      enabled.setAccessible(true);
      enabled.setBoolean(tracker, false);
    } catch (ReflectiveOperationException e) {
      throw mismatch(e);
    }
  }

  /** Whether Spark's clean-up of a shuffle copes with map outputs that are no longer registered. */
  public static boolean cleansUpUnregisteredOutputs() {
    return VERSION.major() >= 4;
  }

  public static MapStatus mapStatus(
      BlockManagerId location, long[] sizes, long attempt, long checksum) {
    try {
      return (MapStatus) NEW_STATUS.invokeExact(location, sizes, attempt, checksum);
    } catch (Throwable e) {
      throw Unchecked.raise(e);
    }
  }

  @SuppressWarnings("unchecked")
  public static <K, V, C> ExternalSorter<K, V, C> sorter(
      TaskContext context,
      Option<Aggregator<K, V, C>> aggregator,
      Option<Partitioner> partitioner,
      Option<Ordering<K>> ordering,
      Serializer serializer) {
    try {
      return (ExternalSorter<K, V, C>)
          NEW_SORTER.invokeExact(context, aggregator, partitioner, ordering, serializer);
    } catch (Throwable e) {
      throw Unchecked.raise(e);
    }
  }

  /**
   * One running checksum per partition, or none if Spark wants none. Spark compares their sum to
   * learn that a rerun wrote other rows, and that what was computed from the old ones is void.
   */
  public static Object[] rowChecksums(ShuffleDependency<?, ?, ?> dependency) {
    try {
      return (Object[]) CHECKSUMS_OF.invokeExact(dependency);
    } catch (Throwable e) {
      throw Unchecked.raise(e);
    }
  }

  public static void updateChecksum(Object checksum, Object key, Object value) {
    try {
      UPDATE_CHECKSUM.invokeExact(checksum, key, value);
    } catch (Throwable e) {
      throw Unchecked.raise(e);
    }
  }

  public static long sumChecksums(Object[] checksums) {
    try {
      return (long) SUM_CHECKSUMS.invokeExact(checksums);
    } catch (Throwable e) {
      throw Unchecked.raise(e);
    }
  }
}
