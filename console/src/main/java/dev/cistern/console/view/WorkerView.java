package dev.cistern.console.view;

import dev.cistern.core.model.Addresses;
import dev.cistern.core.wire.DiskDetail;
import dev.cistern.core.wire.WorkerDetail;
import dev.cistern.core.wire.WorkerReport;
import dev.cistern.core.wire.WorkerStatus;
import java.util.List;
import java.util.Locale;

/** One worker. The figures of a silent one are from its last heartbeat. */
public record WorkerView(
    String address,
    String state,
    String zone,
    List<String> tags,
    int slots,
    long freeSlots,
    long memoryBytes,
    long diskBytes,
    long usableBytes,
    long unoffloadedBytes,
    long unoffloadedSeconds,
    long pushedBytes,
    long offloadedBytes,
    long servedBytes,
    long fetchedFromStoreBytes,
    List<Disk> disks) {
  public static final String READY = "ready";
  public static final String SILENT = "silent";
  public static final String ABSENT = "absent";
  public static final String DRAINING = "draining";
  public static final String DRAINED = "drained";
  public static final String LEAVING = "leaving";

  /** One cache folder. */
  public record Disk(String path, String state, long cachedBytes, long usableBytes) {
    public static Disk of(DiskDetail disk) {
      return new Disk(
          disk.getPath(), word(disk.getState()), disk.getCachedBytes(), disk.getUsableBytes());
    }
  }

  /** What the leader has decided about a worker. */
  public record Standing(String address, String state, List<String> tags) {
    public static Standing of(WorkerStatus status) {
      return new Standing(
          Addresses.text(status.getAddress()),
          WorkerView.state(status.getState()),
          status.getTagsList());
    }
  }

  static WorkerView of(WorkerStatus status, String state, WorkerDetail detail) {
    WorkerReport report = detail.getReport();
    return new WorkerView(
        Addresses.text(status.getAddress()),
        state,
        report.getZone(),
        status.getTagsList(),
        report.getSlots(),
        status.getFreeSlots(),
        report.getMemoryBytes(),
        report.getDiskBytes(),
        report.getUsableBytes(),
        report.getUnoffloadedBytes(),
        detail.getUnoffloadedMillis() / 1000,
        report.getPushedBytes(),
        report.getOffloadedBytes(),
        report.getServedBytes(),
        report.getFetchedFromStoreBytes(),
        detail.getDisksList().stream().map(Disk::of).toList());
  }

  /** The leader's word for a worker's state. */
  public static String state(WorkerStatus.State state) {
    return state == WorkerStatus.State.ACTIVE ? READY : word(state);
  }

  /** An enum's constant as the API and the metrics spell it. */
  public static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
