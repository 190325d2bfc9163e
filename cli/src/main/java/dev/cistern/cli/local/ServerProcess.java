package dev.cistern.cli.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.cistern.cli.config.ConfigFile;
import dev.cistern.cli.config.Installation;
import dev.cistern.cli.config.KnownSettings;
import dev.cistern.cli.config.Sources;
import dev.cistern.cli.server.Lifeline;
import dev.cistern.cli.server.Role;
import dev.cistern.cli.server.ServerCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A coordinator or a worker of a local cluster, as a child process. */
record ServerProcess(Role role, String name, Process process, Path log) {
  private static final int STOP_SECONDS = 10;

  /** Its files lie beside its cache folder, so that wiping the cache spares them. */
  static ServerProcess start(Plan.Server server, Folder folder, Installation installation)
      throws IOException {
    String name = server.name();
    Path config = folder.write(name + ".yaml", ConfigFile.format(server.settings().asMap()));
    Path log = folder.write(name + ".log", "");
    ProcessBuilder java =
        new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    java.command().addAll(server.role().jvmOptions(server.settings(), System.getenv()));
    Collections.addAll(
        java.command(),
        "-D" + Installation.HOME + "=" + installation.home(),
        "-cp",
        System.getProperty("java.class.path"),
        "dev.cistern.cli.Cistern",
        server.role().command(),
        "--config",
        config.toString());
    // The file is complete, and the environment would override it.
    KnownSettings.all().forEach(known -> java.environment().remove(Sources.variable(known.key())));
    Lifeline.give(java);
    Process process = java.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    folder.write(name + ".pid", process.pid() + "\n");
    return new ServerProcess(server.role(), name, process, log);
  }

  /** Sends SIGTERM, and SIGKILL if that takes too long. */
  CompletableFuture<Process> stop() {
    // Through the handle: the process's own method would also cut the lifeline.
    process.toHandle().destroy();
    return process
        .onExit()
        .completeOnTimeout(process, STOP_SECONDS, SECONDS)
        .thenCompose(late -> late.destroyForcibly().onExit());
  }

  /** Why a server that has exited did so: its own message if it left one. */
  String lastWords() throws IOException {
    List<String> messages =
        new String(Files.readAllBytes(log), UTF_8)
            .lines()
            .filter(line -> line.startsWith(ServerCommand.ERROR_PREFIX))
            .toList();
    return messages.isEmpty()
        ? "%s exited with status %d. See %s".formatted(name, process.exitValue(), log)
        : name + ": " + messages.get(0).substring(ServerCommand.ERROR_PREFIX.length());
  }
}
