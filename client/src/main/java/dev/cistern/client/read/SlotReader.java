package dev.cistern.client.read;

import dev.cistern.client.link.Links;
import dev.cistern.client.read.Sources.Source;
import dev.cistern.core.format.Blocks;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.model.Ids;
import dev.cistern.core.rpc.Reply;
import dev.cistern.core.rpc.WorkerRpcs;
import dev.cistern.core.segment.DamagedSegmentException;
import dev.cistern.core.time.Retries;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.Interval;
import dev.cistern.core.wire.Page;
import dev.cistern.core.wire.PlannedSlot;
import dev.cistern.core.wire.ReadCursor;
import dev.cistern.core.wire.ReadRequest;
import dev.cistern.core.wire.UnreadableReport;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Fetches the proven pages of one slot, one at a time, from whichever copy answers. After a failure
 * it starts its segment again, so blocks may come twice but are never skipped.
 */
final class SlotReader {
  private static final Logger LOG = LoggerFactory.getLogger(SlotReader.class);
  // A worker that takes this long to fail is not worth another wait.
  private static final Duration SLOW_FAILURE = Duration.ofSeconds(2);

  private static final Comparator<ReadCursor> ORDER =
      Comparator.comparingLong(ReadCursor::getPosition).thenComparingInt(ReadCursor::getEntry);

  private final Readers readers;
  private final Links links;
  private final ReadSpec spec;
  private final List<Address> owners;
  private final ReadRequest.Builder request;
  private final Set<Source> failed = new HashSet<>();
  private final List<Interval> damaged = new ArrayList<>();
  private Plan plan;
  private Sources sources;
  private boolean sawDamage;
  private int rounds;
  private long lastProgress;
  // Where the read first failed. Pages that only lead back there are no progress.
  private @Nullable ReadCursor stuckAt;
  private String lastFailure = "its workers are known to be unreachable";

  SlotReader(Readers readers, ReadSpec spec, Plan plan, PlannedSlot slot, int pageBytes) {
    this.readers = readers;
    this.links = readers.links;
    this.spec = spec;
    this.plan = plan;
    this.owners = slot.getLocation().getWorkersList();
    this.request =
        ReadRequest.newBuilder()
            .setSlot(Ids.slot(plan.message().getShuffle(), slot.getLocation().getNumber()))
            .setPartitions(spec.partitions())
            .setProducers(spec.producers())
            .setCursor(PageProof.at(1))
            .setHigh(slot.getHigh())
            .setPageBytes(pageBytes);
    this.sources = newRound(false);
  }

  /** Whether the pages so far cover every position up to the slot's high. */
  boolean isFinished() {
    return request.getCursor().getPosition() > request.getHigh();
  }

  /** The next page's blocks, which the caller releases. Cancelling stops the fetch. */
  CompletableFuture<ByteBuf> next() {
    CompletableFuture<ByteBuf> result = new CompletableFuture<>();
    if (stuckAt == null || ORDER.compare(request.getCursor(), stuckAt) > 0) {
      stuckAt = null;
      lastProgress = links.scheduler().nanoTime();
    }
    fetch(result);
    return result;
  }

  private void fetch(CompletableFuture<ByteBuf> result) {
    if (result.isDone() || isFinished()) {
      result.complete(Unpooled.EMPTY_BUFFER);
      return;
    }
    Optional<Source> next = sources.current();
    if (next.isEmpty()) {
      examine(result);
      return;
    }
    Source source = next.get();
    ReadRequest sent = request.setVerify(sawDamage || failed.contains(source)).build();
    long start = links.scheduler().nanoTime();
    read(source, sent)
        .thenAccept(reply -> accept(source, sent, reply, result))
        .whenComplete(
            (accepted, error) -> {
              if (error != null) {
                retry(source, CisternException.of(error), start, result);
              }
            });
  }

  private CompletableFuture<Reply<Page>> read(Source source, ReadRequest sent) {
    return source
        .worker()
        .map(worker -> links.network().send(worker, WorkerRpcs.READ, sent, Unpooled.EMPTY_BUFFER))
        .orElseGet(
            () -> readers.storePages.read(plan.message().getStore(), sent, List.copyOf(damaged)));
  }

  private void accept(
      Source source, ReadRequest sent, Reply<Page> reply, CompletableFuture<ByteBuf> result) {
    try {
      request.setCursor(PageProof.check(sent, reply.message(), Blocks.view(reply.body())));
    } catch (RuntimeException e) {
      reply.body().release();
      throw e;
    }
    if (rounds > 0) {
      source.worker().ifPresent(readers.suspects::clear);
    }
    // Damage is looked for until its segment is behind, or each retry would meet it anew.
    if (request.getCursor().getEntry() == 0) {
      failed.clear();
      sawDamage = false;
    }
    if (!result.complete(reply.body())) {
      reply.body().release();
    }
  }

  private void retry(
      Source source, CisternException failure, long start, CompletableFuture<ByteBuf> result) {
    if (failure instanceof DamagedSegmentException damage) {
      damaged.add(damage.interval());
    }
    if (failure.code() == ErrorCode.CORRUPT) {
      LOG.warn("A copy of slot {} is damaged: {}", name(), failure.getMessage());
      sawDamage = true;
    }
    boolean lastTry = sources.fail();
    if (failure.code() == ErrorCode.UNREACHABLE
        && (lastTry || links.scheduler().since(start).compareTo(SLOW_FAILURE) > 0)) {
      source.worker().ifPresent(readers.suspects::add);
    }
    lastFailure = failure.getMessage();
    if (stuckAt == null) {
      stuckAt = request.getCursor();
    }
    request.setCursor(PageProof.at(request.getCursor().getPosition()));
    // Only a second failure of the same source is worth a pause.
    Duration pause = Retries.pause(failed.add(source) ? 1 : 2);
    links.scheduler().schedule(pause, () -> fetch(result));
  }

  /** Every copy has failed. Only the lifecycle manager may decide that data is lost. */
  private void examine(CompletableFuture<ByteBuf> result) {
    UnreadableReport report =
        UnreadableReport.newBuilder()
            .setSlot(request.getSlot())
            .setHigh(request.getHigh())
            .addAllDamaged(damaged)
            .build();
    readers
        .plans
        .afterExamining(spec, report)
        .whenComplete(
            (fresh, error) -> {
              if (error == null) {
                // Both plans hold every winner, so the lower high position holds all their batches.
                plan = fresh;
                request.setHigh(
                    Math.min(request.getHigh(), fresh.high(request.getSlot().getNumber())));
              } else if (CisternException.of(error) instanceof LostOutputException lost) {
                result.completeExceptionally(lost);
                return;
              } else {
                lastFailure = CisternException.of(error).getMessage();
              }
              startOver(result);
            });
  }

  private void startOver(CompletableFuture<ByteBuf> result) {
    if (!isFinished()
        && links.scheduler().since(lastProgress).compareTo(links.config().timeout()) > 0) {
      String text = "Could not read slot %s for %d s: %s";
      result.completeExceptionally(
          new CisternException(
              ErrorCode.UNREACHABLE,
              text.formatted(name(), links.config().timeout().toSeconds(), lastFailure)));
      return;
    }
    sources = newRound(true);
    links.scheduler().schedule(Retries.pause(++rounds), () -> fetch(result));
  }

  private Sources newRound(boolean trustsSuspects) {
    int tries = links.config().readTries();
    return new Sources(
        plan.message(), request.getSlot(), owners, tries, readers.suspects, trustsSuspects);
  }

  private String name() {
    return Ids.text(request.getSlot());
  }
}
