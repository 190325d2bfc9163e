package dev.cistern.client.read;

import dev.cistern.client.link.Links;
import dev.cistern.core.rpc.Answer;
import dev.cistern.core.rpc.Reply;
import dev.cistern.core.segment.PageReader;
import dev.cistern.core.segment.Segment;
import dev.cistern.core.segment.StoreCatalog;
import dev.cistern.core.segment.StoreLayout;
import dev.cistern.core.segment.StoredSegment;
import dev.cistern.core.wire.Interval;
import dev.cistern.core.wire.Page;
import dev.cistern.core.wire.ReadRequest;
import dev.cistern.core.wire.SlotId;
import dev.cistern.core.wire.StoreLocation;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Reads pages from the store, with no worker. Listings and indexes are shared among tasks. */
final class StorePages {
  private final Links links;
  private final StoreCatalog catalog = new StoreCatalog();

  StorePages(Links links) {
    this.links = links;
  }

  CompletableFuture<Reply<Page>> read(
      StoreLocation store, ReadRequest request, List<Interval> damaged) {
    return links
        .store()
        .run(
            store,
            layout -> {
              if (request.getVerify()) {
                catalog.forget(request.getSlot());
              }
              Answer<Page> page =
                  PageReader.read(
                      request, at -> find(layout, request.getSlot(), at, damaged), links.pool());
              return new Reply<>(page.message(), page.body().gather(links.pool()));
            });
  }

  private @Nullable Segment find(
      StoreLayout layout, SlotId slot, long position, List<Interval> damaged) throws IOException {
    StoredSegment stored = catalog.find(layout, slot, position, damaged);
    return stored == null ? null : new Segment(catalog.index(stored), stored);
  }
}
