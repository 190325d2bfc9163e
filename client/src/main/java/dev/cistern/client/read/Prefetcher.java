package dev.cistern.client.read;

import dev.cistern.core.model.CisternException;
import dev.cistern.core.wire.Chain;
import dev.cistern.core.wire.PlannedSlot;
import io.netty.buffer.ByteBuf;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Keeps one page on its way for each of a few chains, whose slots it takes in order. */
final class Prefetcher implements AutoCloseable {
  private final Function<PlannedSlot, SlotReader> opener;
  private final Deque<Chain> waiting;
  private final List<Fetch> fetches = new ArrayList<>();

  private record Fetch(
      Iterator<PlannedSlot> rest, SlotReader slot, CompletableFuture<ByteBuf> page) {}

  Prefetcher(List<Chain> chains, int width, Function<PlannedSlot, SlotReader> opener) {
    this.opener = opener;
    this.waiting = new ArrayDeque<>(chains);
    for (int i = 0; i < width; i++) {
      startNextChain();
    }
  }

  boolean isFinished() {
    return fetches.isEmpty();
  }

  /** Completes when {@link #poll} has a page or a failure. */
  CompletableFuture<?> available() {
    return fetches.size() == 1
        ? fetches.get(0).page()
        : CompletableFuture.anyOf(
            fetches.stream().map(Fetch::page).toArray(CompletableFuture<?>[]::new));
  }

  /** A page that has arrived, which the caller releases, or null. */
  @Nullable ByteBuf poll() {
    for (int i = 0; i < fetches.size(); i++) {
      Fetch fetch = fetches.get(i);
      if (fetch.page().isDone()) {
        ByteBuf page = take(fetch);
        fetches.remove(i);
        if (fetch.slot().isFinished()) {
          startNextSlot(fetch.rest());
        } else {
          fetches.add(new Fetch(fetch.rest(), fetch.slot(), fetch.slot().next()));
        }
        return page;
      }
    }
    return null;
  }

  @Override
  public void close() {
    for (Fetch fetch : fetches) {
      fetch.page().cancel(false);
      fetch.page().thenAccept(ByteBuf::release);
    }
    fetches.clear();
  }

  private static ByteBuf take(Fetch fetch) {
    try {
      return fetch.page().join();
    } catch (CompletionException e) {
      throw CisternException.of(e);
    }
  }

  private void startNextChain() {
    if (!waiting.isEmpty()) {
      startNextSlot(waiting.remove().getSlotsList().iterator());
    }
  }

  private void startNextSlot(Iterator<PlannedSlot> slots) {
    if (slots.hasNext()) {
      SlotReader slot = opener.apply(slots.next());
      fetches.add(new Fetch(slots, slot, slot.next()));
    } else {
      startNextChain();
    }
  }
}
