package dev.cistern.client.lifecycle;

import dev.cistern.client.link.Links;
import dev.cistern.client.link.StoreAccess;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.model.Ranges;
import dev.cistern.core.segment.StoreLayout;
import dev.cistern.core.settings.ClusterSettings;
import dev.cistern.core.settings.SettingException;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.store.Content;
import dev.cistern.core.store.Stores;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.ReviveRequest;
import dev.cistern.core.wire.SlotLocation;
import dev.cistern.core.wire.StoreLocation;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Direct mode: each attempt has one slot of its own, named after it, which lives in the store. */
public final class DirectSlots implements SlotProvider {
  private static final Logger LOG = LoggerFactory.getLogger(DirectSlots.class);
  private static final Duration SIGN_OF_LIFE_EVERY = Duration.ofMinutes(1);

  private final Links links;
  private final StoreLocation store;
  private CompletableFuture<?> lastSign = CompletableFuture.completedFuture(null);
  private boolean closed;

  private DirectSlots(Links links, StoreLocation store) {
    this.links = links;
    this.store = store;
  }

  /** Checks the store, so that a mistake shows before any task runs. */
  public static DirectSlots start(Links links, Settings settings) {
    StoreLocation store =
        StoreLocation.newBuilder()
            .setCluster(StoreLayout.DIRECT)
            .putAllSettings(Stores.shareable(settings))
            .build();
    String name = settings.nameOf(Stores.STORE);
    if (!StoreAccess.exists(store)) {
      throw new SettingException(
          "Set %s, or give %s the URI of a store for direct mode."
              .formatted(settings.nameOf(ClusterSettings.COORDINATORS), name));
    }
    try {
      links.store().open(store).store().check();
    } catch (IOException e) {
      throw new SettingException("Cannot use the store in " + name + ": " + e.getMessage(), e);
    }
    DirectSlots slots = new DirectSlots(links, store);
    links.scheduler().schedule(Duration.ZERO, () -> slots.giveSignOfLife(0));
    return slots;
  }

  @Override
  public ShuffleSlots open(ShuffleLedger ledger) {
    return new ShuffleSlots() {
      @Override
      public CompletableFuture<List<SlotLocation>> assign(long attempt) {
        SlotLocation slot =
            SlotLocation.newBuilder()
                .setNumber(attempt)
                .setPartitions(Ranges.of(0, ledger.partitions()))
                .build();
        ledger.add(slot);
        return CompletableFuture.completedFuture(List.of(slot));
      }

      @Override
      public CompletableFuture<SlotLocation> revive(ReviveRequest request) {
        throw new CisternException(ErrorCode.INVALID, "Slots in the store have no successors");
      }

      @Override
      public void commit() {}

      @Override
      public void release() {
        // Should this fail, the application's end deletes the shuffle with all the rest.
        links.retrying(ErrorCode.STORE_FAILED).run(() -> delete(in -> in.prefix(ledger.key())));
      }
    };
  }

  @Override
  public CompletableFuture<Void> check() {
    return links.store().perform(store, in -> in.store().check());
  }

  @Override
  public StoreLocation store() {
    return store;
  }

  @Override
  public List<Address> workers() {
    return List.of();
  }

  @Override
  public CompletableFuture<Void> close() {
    closed = true;
    return lastSign.thenCompose(written -> delete(in -> in.prefix(links.application())));
  }

  private CompletableFuture<Void> delete(Function<StoreLayout, String> prefix) {
    return links.store().perform(store, in -> in.store().deletePrefix(prefix.apply(in)));
  }

  /** With no lease to go by, {@code cistern gc} tells the living from the dead by these objects. */
  private void giveSignOfLife(long count) {
    if (closed) {
      return;
    }
    lastSign =
        links
            .store()
            .perform(
                store,
                in -> {
                  String stem = in.prefix(links.application()) + "alive-";
                  in.store().put(stem + (count + 1), new Nothing());
                  in.store().delete(List.of(stem + count));
                })
            .handle(
                (done, error) -> {
                  if (error != null) {
                    LOG.warn("{}", CisternException.of(error).getMessage());
                  }
                  return links
                      .scheduler()
                      .schedule(SIGN_OF_LIFE_EVERY, () -> giveSignOfLife(count + 1));
                });
  }

  private record Nothing() implements Content {
    @Override
    public long length() {
      return 0;
    }

    @Override
    public InputStream open() {
      return InputStream.nullInputStream();
    }
  }
}
