package dev.cistern.it.support;

import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Looks into folders that a server is changing. */
public final class Folders {
  private Folders() {}

  /** Every file and folder below this one. */
  public static List<File> contents(Path folder) {
    File[] children = folder.toFile().listFiles();
    return children == null
        ? List.of()
        : Arrays.stream(children)
            .flatMap(child -> Stream.concat(Stream.of(child), contents(child.toPath()).stream()))
            .toList();
  }

  public static long bytes(Path folder) {
    return bytes(folder, "");
  }

  /** Leaves out files deleted meanwhile, so that the sum is of files that existed together. */
  public static long bytes(Path folder, String suffix) {
    Map<File, Long> lengths =
        contents(folder).stream()
            .filter(file -> file.getName().endsWith(suffix))
            .collect(Collectors.toMap(file -> file, File::length));
    return lengths.keySet().stream().filter(File::isFile).mapToLong(lengths::get).sum();
  }
}
