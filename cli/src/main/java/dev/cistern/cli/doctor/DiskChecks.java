package dev.cistern.cli.doctor;

import static java.nio.file.StandardOpenOption.DSYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.cistern.console.view.Sizes;
import dev.cistern.core.settings.SettingException;
import dev.cistern.core.settings.Settings;
import dev.cistern.worker.WorkerConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Tries each cache folder of this machine, beside a running worker or before the first. */
final class DiskChecks {
  private DiskChecks() {}

  static void run(Settings settings, Checkup checkup) {
    List<Path> folders = settings.find(WorkerConfig.DIRS).orElse(List.of());
    if (folders.isEmpty()) {
      checkup.skip("disks", "worker.dirs is not set, which only a worker needs.");
    }
    for (Path folder : folders) {
      checkup.run(
          "disk " + folder,
          "Mount the disk and let this user write there, or correct worker.dirs.",
          () -> check(folder, settings.get(WorkerConfig.DISK_RESERVE)));
    }
  }

  private static String check(Path folder, long reserve) throws IOException {
    // A worker makes its folder, so one that is missing is judged by where it would go.
    Path existing = folder.toAbsolutePath();
    while (!Files.exists(existing) && existing.getParent() != null) {
      existing = existing.getParent();
    }
    Path probe = Files.createTempFile(existing, "doctor", null);
    try {
      Files.write(probe, new byte[64 << 10], WRITE, DSYNC);
    } finally {
      Files.delete(probe);
    }
    long usable = Files.getFileStore(existing).getUsableSpace();
    if (usable < reserve) {
      throw new SettingException(
          "Only %s is free, under the reserve of %s. Free some space, or lower worker.disk-reserve."
              .formatted(Sizes.text(usable), Sizes.text(reserve)));
    }
    return Sizes.text(usable) + " free" + (Files.exists(folder) ? "" : " in " + existing);
  }
}
