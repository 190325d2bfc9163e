package dev.cistern.client.link;

import dev.cistern.core.model.CisternException;
import dev.cistern.core.model.Ids;
import dev.cistern.core.rpc.WorkerRpcs;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.ProbeRequest;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Workers that did not answer. One stays a suspect until it answers a probe in the background, so
 * that no task waits for a dead worker a second time. Thread-safe.
 */
public final class Suspects {
  private static final Duration PROBE_EVERY = Duration.ofSeconds(2);
  private static final int MAX_SUSPECTS = 4096;

  private final Links links;
  private final Map<Address, Long> lastProbed = new LinkedHashMap<>();

  public Suspects(Links links) {
    this.links = links;
  }

  public synchronized void add(Address worker) {
    lastProbed.putIfAbsent(worker, links.scheduler().nanoTime());
    if (lastProbed.size() > MAX_SUSPECTS) {
      clear(lastProbed.keySet().iterator().next());
    }
  }

  public synchronized void clear(Address worker) {
    lastProbed.remove(worker);
  }

  public synchronized boolean contains(Address worker) {
    Long probed = lastProbed.get(worker);
    if (probed != null && links.scheduler().since(probed).compareTo(PROBE_EVERY) >= 0) {
      lastProbed.put(worker, links.scheduler().nanoTime());
      probe(worker);
    }
    return probed != null;
  }

  public List<Address> among(List<Address> workers) {
    return workers.stream().filter(this::contains).toList();
  }

  /** Fails if the worker gives no answer of any kind. Either way, the outcome is remembered. */
  public CompletableFuture<Void> probe(Address worker) {
    ProbeRequest nothing =
        ProbeRequest.newBuilder()
            .setSlot(Ids.slot(Ids.shuffle(links.application(), 0, 0), 0))
            .build();
    return links
        .network()
        .call(worker, WorkerRpcs.PROBE, nothing)
        .handle(
            (response, error) -> {
              if (error != null && CisternException.of(error).code() == ErrorCode.UNREACHABLE) {
                add(worker);
                throw CisternException.of(error);
              }
              clear(worker);
              return null;
            });
  }
}
