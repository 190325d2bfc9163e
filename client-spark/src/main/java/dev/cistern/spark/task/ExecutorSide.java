package dev.cistern.spark.task;

import dev.cistern.client.ApplicationHandle;
import dev.cistern.client.ShuffleClient;
import dev.cistern.client.read.ReadSpec;
import dev.cistern.core.model.Ranges;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.wire.Range;
import dev.cistern.spark.records.RecordFormats;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.shuffle.ShuffleReadMetricsReporter;
import org.apache.spark.shuffle.ShuffleReader;
import org.apache.spark.shuffle.ShuffleWriteMetricsReporter;
import org.apache.spark.shuffle.ShuffleWriter;
import scala.collection.Iterator$;

/** What one application's tasks share in one JVM. Thread-safe. */
public final class ExecutorSide implements AutoCloseable {
  private final RecordFormats formats;
  private final Winners winners;
  private final ShuffleClient client;

  public ExecutorSide(ApplicationHandle application, Settings settings, SparkEnv env) {
    formats = new RecordFormats(env.conf(), env.securityManager().getIOEncryptionKey());
    winners = new Winners(env.mapOutputTracker());
    client = ShuffleClient.connect(application, settings);
  }

  public <K, V, C> ShuffleWriter<K, V> writer(
      CisternShuffleHandle<K, V, C> handle,
      TaskContext context,
      ShuffleWriteMetricsReporter metrics) {
    return new CisternShuffleWriter<>(
        client, handle, formats.of(handle.dependency().serializer()), context, metrics);
  }

  /** The range of producers may reach past the last one. */
  public <K, V, C> ShuffleReader<K, C> reader(
      CisternShuffleHandle<K, V, C> handle,
      Range partitions,
      Range producers,
      TaskContext context,
      ShuffleReadMetricsReporter metrics) {
    int start = producers.getStart();
    int end = Math.min(producers.getEnd(), handle.producers());
    if (start >= end || partitions.getStart() >= partitions.getEnd()) {
      return new CisternShuffleReader<>(handle.dependency(), context, Iterator$.MODULE$::empty);
    }
    int shuffle = handle.shuffleId();
    var spec =
        new ReadSpec(
            shuffle,
            partitions,
            Ranges.of(start, end),
            winners.of(shuffle, start, end, partitions.getStart()));
    return new CisternShuffleReader<>(
        handle.dependency(),
        context,
        () ->
            new FetchedRecords(
                client, spec, formats.of(handle.dependency().serializer()), context, metrics));
  }

  @Override
  public void close() {
    client.close();
  }
}
