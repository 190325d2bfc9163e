package dev.cistern.distribution.support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The tarball, unpacked away from the sources. */
public record Tarball(Path home) {
  public static Tarball unpackIn(Path dir) throws IOException, InterruptedException {
    Path folder = Files.createDirectories(dir.resolve("my programs"));
    Programs.run(List.of("tar", "-xzf", "target/cistern.tar.gz", "-C", folder.toString()))
        .succeeded();
    return new Tarball(folder.resolve("cistern"));
  }

  public List<String> command(String... arguments) {
    return Programs.with(List.of(home.resolve("bin/cistern").toString()), arguments);
  }
}
