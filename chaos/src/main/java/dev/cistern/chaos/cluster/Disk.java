package dev.cistern.chaos.cluster;

import dev.cistern.worker.disk.FileName;
import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** A worker's folder, which the worker may be changing meanwhile. */
public record Disk(Path folder) {
  public List<Path> segments() {
    return contents()
        .filter(file -> FileName.parse(file.getName()).isPresent())
        .map(File::toPath)
        .sorted()
        .toList();
  }

  /** Leaves the folder itself, as a mount point would stay. */
  public void wipe() {
    contents().forEach(FileUtils::deleteQuietly);
  }

  private Stream<File> contents() {
    return Stream.ofNullable(folder.toFile().listFiles()).flatMap(Arrays::stream);
  }
}
