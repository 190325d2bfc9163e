package dev.cistern.client.write;

import dev.cistern.client.TaskHost;
import dev.cistern.client.codec.BlockEncoder;
import dev.cistern.client.link.LifecycleClient;
import dev.cistern.client.link.Links;
import java.lang.ref.SoftReference;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;

/** Opens writers, and passes arenas on from one task to the next. Thread-safe. */
public final class Writers {
  private final Links links;
  private final LifecycleClient manager;
  private final boolean direct;
  // Idle arenas are charged to no task, so the collector may take them.
  private final Deque<SoftReference<RecordArena>> idle = new ConcurrentLinkedDeque<>();

  public Writers(Links links, LifecycleClient manager, boolean direct) {
    this.links = links;
    this.manager = manager;
    this.direct = direct;
  }

  public AttemptWriter open(AttemptSpec spec, BlockEncoder encoder, TaskHost host) {
    return new AttemptWriter(this, new Attempt(links, manager, spec), encoder, host);
  }

  boolean isDirect() {
    return direct;
  }

  RecordArena takeArena() {
    for (SoftReference<RecordArena> kept = idle.pollFirst();
        kept != null;
        kept = idle.pollFirst()) {
      RecordArena arena = kept.get();
      if (arena != null) {
        return arena;
      }
    }
    return new RecordArena();
  }

  void giveBack(RecordArena arena) {
    idle.addFirst(new SoftReference<>(arena));
  }
}
