package dev.cistern.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.cistern.it.support.Cluster;
import dev.cistern.it.support.Fixtures;
import dev.cistern.it.support.Fixtures.StoreKind;
import dev.cistern.it.support.Folders;
import dev.cistern.it.support.Shuffle;
import dev.cistern.it.support.Spark;
import dev.cistern.it.support.TestStore;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Fixtures.Resolver.class)
final class DiskTroubleIT {
  private static final Path SHARED_MEMORY = Path.of("/dev/shm");
  // Room for one slot of the size that a new coordinator expects, or the disk would get none.
  private static final long ROOM = 80 << 20;

  private final Fixtures fixtures;

  DiskTroubleIT(Fixtures fixtures) {
    this.fixtures = fixtures;
  }

  @Test
  void aDiskFailsInTheReduceStage() throws Exception {
    List<Path> disks = List.of(Fixtures.newFolder("disk"), Fixtures.newFolder("disk"));
    Map<String, String> settings =
        Map.of("worker.memory", "32m", "worker.dirs", disks.get(0) + "," + disks.get(1));
    try (Cluster cluster =
            Cluster.start("failing-disk", 1, fixtures.newStore(StoreKind.MINIO), settings);
        Spark spark = cluster.spark()) {
      Shuffle shuffle = Shuffle.noise(spark, 96, 8, 32).runMapStage();
      assertThat(cluster.awaitOffload().get(0).fetchedBytes()).isZero();
      Path fuller = Collections.max(disks, Comparator.comparingLong(Folders::bytes));

      shuffle.assertRightAnswerWithNoRerunDespite(() -> fail(fuller));

      Cluster.Worker worker = cluster.status().get(0);
      Fixtures.report(
          "Failed disk: %d MiB fetched of a 96 MiB shuffle".formatted(worker.fetchedBytes() >> 20));
      assertThat(worker.fetchedBytes()).isPositive();
      assertThat(worker.state()).isEqualTo("ready");
    }
  }

  /**
   * The workers are on two file systems, and the reserve leaves little of the smaller one. With no
   * store, nothing can be evicted.
   */
  @Test
  void aDiskFillsInTheMapStageAndItsSlotsMove() throws Exception {
    Path dir = Fixtures.newFolder("filling-disk");
    assumeTrue(
        Files.isWritable(SHARED_MEMORY), "This needs a second file system at " + SHARED_MEMORY);
    Path other = Files.createTempDirectory(SHARED_MEMORY, "cistern-test-");
    try {
      long here = dir.toFile().getUsableSpace();
      long there = other.toFile().getUsableSpace();
      assumeTrue(
          Math.min(here, there) > ROOM && Math.abs(here - there) > 8 * ROOM,
          "This needs two file systems with some free space, and not the same amount");
      Files.createSymbolicLink(dir.resolve(there < here ? "worker-1" : "worker-2"), other);
      Map<String, String> settings =
          Map.of(
              // The default strategy would see how little room the disk has, and give it no slot.
              "placement.strategy",
              "round-robin",
              "worker.memory",
              "32m",
              "worker.disk-reserve",
              Long.toString(Math.min(here, there) - ROOM));
      try (Cluster cluster = Cluster.start(dir, 2, TestStore.NONE, settings);
          Spark spark = cluster.spark()) {
        Shuffle shuffle = Shuffle.noise(spark, 400, 16, 32).runMapStage();
        long small = Folders.bytes(cluster.local().workerDir(1));
        long large = Folders.bytes(cluster.local().workerDir(2));

        shuffle.assertRightAnswerWithNoRerun();
        Fixtures.report(
            "Filled disk: %d MiB on the one with %d MiB of room, %d MiB on the other"
                .formatted(small >> 20, ROOM >> 20, large >> 20));
        // What it had acknowledged when it filled may still be written.
        assertThat(small).isBetween(1L << 20, ROOM + (32 << 20));
        assertThat(large).isGreaterThan(250 << 20);
      }
    } finally {
      FileUtils.deleteDirectory(other.toFile());
    }
  }

  /** Files that are open lose their bytes, and no other can be opened or made. */
  private static void fail(Path disk) {
    try {
      Path gone = Files.move(disk, disk.resolveSibling(disk.getFileName() + "-failed"));
      Files.createFile(disk);
      for (File file : Folders.contents(gone).stream().filter(File::isFile).toList()) {
        try (RandomAccessFile open = new RandomAccessFile(file, "rw")) {
          open.setLength(0);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
