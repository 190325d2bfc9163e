package dev.cistern.suites.flink.support;

import dev.cistern.flink.CisternShuffleServiceFactory;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.flink.runtime.io.network.api.writer.ResultPartitionWriter;
import org.apache.flink.runtime.io.network.partition.consumer.IndexedInputGate;
import org.apache.flink.runtime.shuffle.ShuffleDescriptor;
import org.apache.flink.runtime.shuffle.ShuffleEnvironment;
import org.apache.flink.runtime.shuffle.ShuffleEnvironmentContext;
import org.apache.flink.runtime.shuffle.ShuffleMaster;
import org.apache.flink.runtime.shuffle.ShuffleMasterContext;
import org.apache.flink.runtime.shuffle.ShuffleServiceFactory;

/** Cistern's factory, which also shows a test the last TaskManager's shuffle environment. */
public final class WatchedFactory
    implements ShuffleServiceFactory<ShuffleDescriptor, ResultPartitionWriter, IndexedInputGate> {
  public static final AtomicReference<ShuffleEnvironment<?, ?>> LAST = new AtomicReference<>();

  private final CisternShuffleServiceFactory cistern = new CisternShuffleServiceFactory();

  @Override
  public ShuffleMaster<ShuffleDescriptor> createShuffleMaster(ShuffleMasterContext context) {
    return cistern.createShuffleMaster(context);
  }

  @Override
  public ShuffleEnvironment<ResultPartitionWriter, IndexedInputGate> createShuffleEnvironment(
      ShuffleEnvironmentContext context) {
    var environment = cistern.createShuffleEnvironment(context);
    LAST.set(environment);
    return environment;
  }
}
