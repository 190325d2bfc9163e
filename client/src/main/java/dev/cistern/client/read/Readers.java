package dev.cistern.client.read;

import dev.cistern.client.TaskHost;
import dev.cistern.client.link.LifecycleClient;
import dev.cistern.client.link.Links;
import dev.cistern.client.link.Suspects;
import dev.cistern.core.rpc.LifecycleRpcs;
import dev.cistern.core.wire.ReadReport;

/** Opens readers, which share plans, indexes and what is known of dead workers. Thread-safe. */
public final class Readers {
  final Links links;
  final Plans plans;
  final Suspects suspects;
  final StorePages storePages;
  private final LifecycleClient manager;
  private final boolean reportsReads;

  public Readers(Links links, LifecycleClient manager, boolean reportsReads) {
    this.links = links;
    this.manager = manager;
    this.reportsReads = reportsReads;
    this.plans = new Plans(manager);
    this.suspects = new Suspects(links);
    this.storePages = new StorePages(links);
  }

  public BlockReader open(ReadSpec spec, TaskHost host) {
    return new BlockReader(this, spec, host);
  }

  void finished(ReadSpec spec, long bytes) {
    if (reportsReads) {
      manager.tell(
          LifecycleRpcs.READ_FINISHED,
          ReadReport.newBuilder()
              .setShuffle(plans.nameOf(spec))
              .setPartitions(spec.partitions())
              .setBytes(bytes)
              .build());
    }
  }
}
