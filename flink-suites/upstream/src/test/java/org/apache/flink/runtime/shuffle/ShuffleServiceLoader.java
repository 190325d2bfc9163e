package org.apache.flink.runtime.shuffle;

import dev.cistern.flink.CisternShuffleServiceFactory;
import dev.cistern.suites.flink.upstream.OnCistern;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.io.network.api.writer.ResultPartitionWriter;
import org.apache.flink.runtime.io.network.partition.consumer.IndexedInputGate;

/** Takes the place of Flink's class, because Flink's tests build their own configurations. */
public final class ShuffleServiceLoader {
  private ShuffleServiceLoader() {}

  public static ShuffleServiceFactory<?, ?, ?> loadShuffleServiceFactory(Configuration unused) {
    var cistern = new CisternShuffleServiceFactory();
    return new ShuffleServiceFactory<ShuffleDescriptor, ResultPartitionWriter, IndexedInputGate>() {
      @Override
      public ShuffleMaster<ShuffleDescriptor> createShuffleMaster(ShuffleMasterContext context) {
        Configuration configuration = new Configuration(context.getConfiguration());
        OnCistern.SETTINGS.forEach(configuration::setString);
        return cistern.createShuffleMaster(
            new ShuffleMasterContextImpl(configuration, context::onFatalError));
      }

      @Override
      public ShuffleEnvironment<ResultPartitionWriter, IndexedInputGate> createShuffleEnvironment(
          ShuffleEnvironmentContext context) {
        return cistern.createShuffleEnvironment(context);
      }
    };
  }
}
