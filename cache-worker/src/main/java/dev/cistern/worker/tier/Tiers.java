package dev.cistern.worker.tier;

import dev.cistern.core.segment.StoreCatalog;
import dev.cistern.worker.disk.Disk;
import dev.cistern.worker.disk.Disks;
import dev.cistern.worker.disk.SegmentFile;
import dev.cistern.worker.log.HeldSegment;
import dev.cistern.worker.log.Slot;
import dev.cistern.worker.log.Slots;
import dev.cistern.worker.runtime.Context;
import dev.cistern.worker.tenancy.Tenants;
import java.util.List;
import java.util.stream.Stream;

/** The stages that data passes through, and the order in which they get to act. */
public final class Tiers {
  private final Context context;
  private final Slots slots;
  private final Disks disks;
  private final Holdings holdings;
  private final Tenants tenants;
  private final Gate gate;
  private final Sealer sealer;
  private final Spiller spiller;
  private final Offloader offloader;

  public Tiers(Context context, Slots slots, StoreCatalog catalog) {
    this.context = context;
    this.slots = slots;
    disks = new Disks(context);
    holdings = new Holdings(context, disks);
    tenants = new Tenants(context, slots);
    gate = new Gate(context, tenants);
    offloader = new Offloader(context, holdings, new Upload(context, holdings, catalog));
    sealer = new Sealer(context, disks, holdings, offloader::add);
    spiller = new Spiller(context, disks, holdings, sealer);
  }

  public Disks disks() {
    return disks;
  }

  public Holdings holdings() {
    return holdings;
  }

  public Tenants tenants() {
    return tenants;
  }

  public Gate gate() {
    return gate;
  }

  public Sealer sealer() {
    return sealer;
  }

  public Offloader offloader() {
    return offloader;
  }

  /** Takes in the files of an earlier run. Blocks, so must come before any step. */
  public void recover() {
    for (SegmentFile file : disks.recover()) {
      Slot slot = slots.recover(file.name().slot());
      if (slot.covering(file.name().interval().getFirst()) != null) {
        file.disk().discard(file);
        continue;
      }
      HeldSegment segment =
          new HeldSegment(
              slot,
              file.name().interval(),
              holdings.nextSerial(),
              file.length(),
              List.of(),
              context.now());
      slot.add(segment);
      holdings.addFile(segment, file);
      segment.finishSealing();
      offloader.add(segment);
    }
  }

  /** Whether a new slot could be kept: on a disk, or in memory until the offload frees one. */
  public boolean hasRoom() {
    return disks.isAnyInService()
        && (disks.usable() >= context.limits().segment()
            || context.pool().used() < context.limits().pressed());
  }

  /** Whether it lacks room only because of what writers have put in, as opposed to its disks. */
  public boolean isCrowded() {
    return disks.isAnyInService() && !hasRoom();
  }

  public void tick() {
    disks.tick();
    if (!disks.all().stream().allMatch(Disk::isHealthy)) {
      segments().forEach(holdings::retreatFromFailedDisk);
    }
    holdings.makeDiskRoom(context.limits().segment());
    gate.tick();
    sealer.tick();
    spiller.spillOld();
    offloader.tick();
  }

  public void settle(boolean leaving) {
    gate.admitWaiters();
    spiller.relieve(gate.wanted());
    sealer.startSeals();
    gate.admitWaiters();
    offloader.startUploads(leaving || gate.wanted() > 0);
  }

  /** For a worker that takes no more data. What the store does not take goes to the disks. */
  public boolean isDrained() {
    boolean storeWorks = context.platform().store().isPresent() && !offloader.isFailing();
    boolean spilt = storeWorks || spiller.spillUnoffloaded();
    return spilt && sealer.unsealedBytes() == 0 && offloader.isIdle();
  }

  public void freeMemory() {
    segments().forEach(holdings::dropMemory);
    segments().forEach(HeldSegment::markGone);
    gate.refuseAll();
  }

  private Stream<HeldSegment> segments() {
    return slots.all().stream().flatMap(slot -> slot.segments().stream());
  }
}
