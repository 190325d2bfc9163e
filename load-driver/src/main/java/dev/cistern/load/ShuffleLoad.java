package dev.cistern.load;

import dev.cistern.client.Application;
import dev.cistern.client.ShuffleClient;
import dev.cistern.client.TaskHost;
import dev.cistern.client.codec.Compressor;
import dev.cistern.client.codec.OpaqueDecoder;
import dev.cistern.client.codec.OpaqueEncoder;
import dev.cistern.client.read.BlockReader;
import dev.cistern.client.read.ReadSpec;
import dev.cistern.client.write.AttemptSpec;
import dev.cistern.client.write.AttemptWriter;
import dev.cistern.core.model.Ranges;
import dev.cistern.core.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.function.IntToLongFunction;
import java.util.stream.LongStream;

/** Shuffles bytes that need no making or decoding, through the real client. */
final class ShuffleLoad implements AutoCloseable {
  private static final int RECORD_BYTES = 4096;
  private static final int PRODUCERS = 16;
  private static final int PARTITIONS = 200;
  private static final String LOOPBACK = "127.0.0.1";

  private final ProcessHandle worker;
  private final ExecutorService tasks;
  private final Application application;
  private final ShuffleClient client;
  private int shuffle;

  ShuffleLoad(Settings settings, ProcessHandle worker, ExecutorService tasks) {
    this.worker = worker;
    this.tasks = tasks;
    application = Application.start(settings, "load", LOOPBACK, LOOPBACK, (id, readable) -> {});
    client = ShuffleClient.connect(application.handle(), settings);
  }

  Cost.Round run(long bytes) throws Exception {
    long records = bytes / RECORD_BYTES / PRODUCERS;
    Cost push = measure(PRODUCERS, producer -> write(producer, records));
    Cost read = measure(PARTITIONS, this::read);
    application.release(shuffle++);
    if (read.bytes() != push.bytes()) {
      throw new IllegalStateException("Wrote " + push.bytes() + " bytes and read " + read.bytes());
    }
    return new Cost.Round(push, read);
  }

  @Override
  public void close() {
    client.close();
    application.close();
  }

  private Cost measure(int count, IntToLongFunction task) throws Exception {
    return Cost.of(
        () -> worker.info().totalCpuDuration().orElseThrow().toNanos(),
        () -> {
          List<Future<Long>> running = new ArrayList<>();
          for (int i = 0; i < count; i++) {
            int index = i;
            running.add(tasks.submit(() -> task.applyAsLong(index)));
          }
          long bytes = 0;
          for (Future<Long> result : running) {
            bytes += result.get();
          }
          return bytes;
        });
  }

  private long write(int producer, long records) {
    AttemptSpec spec = new AttemptSpec(shuffle, PRODUCERS, PARTITIONS, producer, producer);
    try (AttemptWriter writer =
        client.openWriter(spec, new OpaqueEncoder(Compressor.NONE), new Unlimited())) {
      for (long record = 0; record < records; record++) {
        writer.reserve((int) (record % PARTITIONS), RECORD_BYTES);
      }
      writer.finish();
    }
    return records * RECORD_BYTES;
  }

  private long read(int partition) {
    ReadSpec spec =
        new ReadSpec(
            shuffle,
            Ranges.of(partition, partition + 1),
            Ranges.of(0, PRODUCERS),
            LongStream.range(0, PRODUCERS).toArray());
    OpaqueDecoder decoder = new OpaqueDecoder(Compressor.NONE);
    long bytes = 0;
    try (BlockReader reader = client.openReader(spec, new Unlimited())) {
      while (reader.next()) {
        decoder.reset(reader.payload(), reader.offset(), reader.length());
        bytes += decoder.length();
      }
    }
    return bytes;
  }

  private static final class Unlimited implements TaskHost {
    @Override
    public void checkCancelled() {}

    @Override
    public long acquire(long bytes) {
      return bytes;
    }

    @Override
    public void release(long bytes) {}
  }
}
