package dev.cistern.spark.task;

import dev.cistern.client.ApplicationHandle;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.shuffle.BaseShuffleHandle;

/** Every task deserializes this, so it holds little beyond the dependency that it travels in. */
public final class CisternShuffleHandle<K, V, C> extends BaseShuffleHandle<K, V, C> {
  private static final long serialVersionUID = 1;

  private final ApplicationHandle application;
  private final int producers;

  public CisternShuffleHandle(
      int shuffle, ShuffleDependency<K, V, C> dependency, ApplicationHandle application) {
    super(shuffle, dependency);
    this.application = application;
    // The dependency loses its RDD on the way to an executor.
    producers = dependency.rdd().getNumPartitions();
    // Kryo builds an instance to answer this. Asked here, the answer travels with the serializer.
    dependency.serializer().supportsRelocationOfSerializedObjects();
  }

  public ApplicationHandle application() {
    return application;
  }

  int producers() {
    return producers;
  }
}
