package dev.cistern.chaos.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cistern.core.wire.Address;
import dev.cistern.testkit.spark.ChildProcess;
import dev.cistern.testkit.spark.LocalCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;

/**
 * Runs one kind of server as {@code bin/cistern} does, but asks for the JVM's options only once,
 * which halves the cost of a restart.
 */
final class Launcher {
  private final String role;
  private final Path config;
  private final List<String> options;

  Launcher(String role, Path config) throws IOException {
    this.role = role;
    this.config = config;
    ChildProcess query =
        ChildProcess.startPiped(
            command(List.of(), "--print-jvm-options"),
            config.resolveSibling("logs/" + role + "-options.log"));
    options =
        List.of(
            new String(query.process().getInputStream().readAllBytes(), UTF_8).strip().split(" "));
    if (query.process().onExit().join().exitValue() != 0) {
      throw query.failure("The " + role + " refuses its settings");
    }
  }

  Server server(int number, Address address, Predicate<Address> answers) {
    Path folder = config.resolveSibling(role + "-" + number);
    ProcessBuilder command =
        command(
            options,
            "--set=" + role + ".host=" + address.getHost(),
            "--set=" + role + ".port=" + address.getPort(),
            "--set=" + role + ".http-port=-1",
            "--set=worker.dirs=" + folder);
    return new Server(folder, address, command, answers);
  }

  private ProcessBuilder command(List<String> jvmOptions, String... arguments) {
    Path home = LocalCluster.projectHome();
    List<String> all = new ArrayList<>(jvmOptions);
    all.add("-Dcistern.home=" + home);
    List<String> classPath = List.of(home.resolve("cli/target/cistern-cli.jar").toString());
    ProcessBuilder command = Jvm.command(all, classPath, "dev.cistern.cli.Cistern");
    Collections.addAll(command.command(), role, "--config=" + config);
    Collections.addAll(command.command(), arguments);
    return command;
  }
}
