package dev.cistern.flink;

import dev.cistern.client.ClientConfig;
import dev.cistern.core.settings.Settings;
import dev.cistern.flink.master.CisternShuffleMaster;
import dev.cistern.flink.task.CisternShuffleEnvironment;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.io.network.NettyShuffleServiceFactory;
import org.apache.flink.runtime.io.network.api.writer.ResultPartitionWriter;
import org.apache.flink.runtime.io.network.partition.consumer.IndexedInputGate;
import org.apache.flink.runtime.shuffle.ShuffleDescriptor;
import org.apache.flink.runtime.shuffle.ShuffleEnvironment;
import org.apache.flink.runtime.shuffle.ShuffleEnvironmentContext;
import org.apache.flink.runtime.shuffle.ShuffleMaster;
import org.apache.flink.runtime.shuffle.ShuffleMasterContext;
import org.apache.flink.runtime.shuffle.ShuffleServiceFactory;

/** Sends blocking exchanges through Cistern, and leaves all others to Flink's Netty shuffle. */
public final class CisternShuffleServiceFactory
    implements ShuffleServiceFactory<ShuffleDescriptor, ResultPartitionWriter, IndexedInputGate> {
  private final NettyShuffleServiceFactory netty = new NettyShuffleServiceFactory();

  @Override
  public ShuffleMaster<ShuffleDescriptor> createShuffleMaster(ShuffleMasterContext context) {
    Configuration configuration = context.getConfiguration();
    return new CisternShuffleMaster(
        settings(configuration), configuration, netty.createShuffleMaster(context));
  }

  @Override
  public ShuffleEnvironment<ResultPartitionWriter, IndexedInputGate> createShuffleEnvironment(
      ShuffleEnvironmentContext context) {
    return new CisternShuffleEnvironment(
        settings(context.getConfiguration()), context, netty.createShuffleEnvironment(context));
  }

  private static Settings settings(Configuration configuration) {
    Settings settings = Settings.under("cistern.", configuration.toMap());
    settings.check(ClientConfig.SETTINGS);
    return settings;
  }
}
