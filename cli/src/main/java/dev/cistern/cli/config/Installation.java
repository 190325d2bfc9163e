package dev.cistern.cli.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Where Cistern's own files are. */
public record Installation(Path home) {
  /** The system property through which {@code bin/cistern} names the root folder. */
  public static final String HOME = "cistern.home";

  public static Installation current() {
    return new Installation(Path.of(System.getProperty(HOME, "")).toAbsolutePath());
  }

  Path defaultConfig() {
    return home.resolve("conf/cistern.yaml");
  }

  /** An engine's jar, in an unpacked tarball or else where the build leaves it. */
  private Path clientJar(String engine) {
    Path clients = home.resolve("clients");
    Path folder =
        Files.isDirectory(clients) ? clients : home.resolve("client-" + engine + "/target");
    return folder.resolve("cistern-" + engine + ".jar");
  }

  /** What a Spark application needs on its class path: the client and every plug-in. */
  public List<Path> sparkJars() throws IOException {
    List<Path> jars = new ArrayList<>();
    jars.add(clientJar("spark"));
    Path plugins = home.resolve("plugins");
    if (Files.isDirectory(plugins)) {
      try (Stream<Path> files = Files.list(plugins)) {
        files.filter(file -> file.toString().endsWith(".jar")).sorted().forEach(jars::add);
      }
    }
    return jars;
  }
}
