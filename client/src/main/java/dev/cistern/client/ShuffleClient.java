package dev.cistern.client;

import dev.cistern.client.codec.BlockEncoder;
import dev.cistern.client.link.LifecycleClient;
import dev.cistern.client.link.Links;
import dev.cistern.client.link.SystemLinks;
import dev.cistern.client.read.BlockReader;
import dev.cistern.client.read.ReadSpec;
import dev.cistern.client.read.Readers;
import dev.cistern.client.write.AttemptSpec;
import dev.cistern.client.write.AttemptWriter;
import dev.cistern.client.write.Writers;
import dev.cistern.core.model.Addresses;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.transport.Tls;

/** What the tasks of one application share in one process. Thread-safe. */
public final class ShuffleClient implements AutoCloseable {
  private static final int MAX_NETWORK_THREADS = 8;

  private final SystemLinks system;
  private final Writers writers;
  private final Readers readers;

  private ShuffleClient(SystemLinks system, ApplicationHandle handle) {
    Links links = system.links();
    LifecycleClient manager =
        new LifecycleClient(links, Addresses.of(handle.host(), handle.port()));
    this.system = system;
    this.writers = new Writers(links, manager, handle.direct());
    this.readers = new Readers(links, manager, handle.hasListeners());
  }

  /** Opens no connection yet. */
  public static ShuffleClient connect(ApplicationHandle handle, Settings settings) {
    return connect(handle, settings, SystemLinks.POOL_BYTES);
  }

  /** For an engine that limits direct memory: idle buffers are kept only below that many bytes. */
  public static ShuffleClient connect(ApplicationHandle handle, Settings settings, long poolBytes) {
    int threads = Math.min(MAX_NETWORK_THREADS, Runtime.getRuntime().availableProcessors());
    return new ShuffleClient(
        new SystemLinks(
            handle.application(),
            handle.credential(),
            Tls.trusting(handle.trusted()),
            settings,
            threads,
            poolBytes),
        handle);
  }

  public AttemptWriter openWriter(AttemptSpec attempt, BlockEncoder encoder, TaskHost host) {
    return writers.open(attempt, encoder, host);
  }

  public BlockReader openReader(ReadSpec read, TaskHost host) {
    return readers.open(read, host);
  }

  @Override
  public void close() {
    system.close();
  }
}
