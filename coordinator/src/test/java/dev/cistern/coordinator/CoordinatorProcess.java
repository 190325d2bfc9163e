package dev.cistern.coordinator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.core.model.Addresses;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.wire.Address;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A coordinator in a JVM of its own, which a test can pause and kill. */
record CoordinatorProcess(Process process, Address address) implements AutoCloseable {
  static CoordinatorProcess start(Settings settings) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of(
            "-Xmx128m",
            "-XX:TieredStopAtLevel=1",
            "-Dorg.slf4j.simpleLogger.log.dev.cistern=error"));
    command.addAll(
        List.of("-cp", System.getProperty("java.class.path"), CoordinatorProcess.class.getName()));
    settings.asMap().forEach((key, value) -> command.addAll(List.of(key, value)));
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String address = process.inputReader(UTF_8).readLine();
    assertThat(address).as("the address that the coordinator prints once it is up").isNotNull();
    return new CoordinatorProcess(process, Addresses.parse(address, 0));
  }

  /** Takes keys and values in turn, and runs until the test's JVM closes its input. */
  public static void main(String[] arguments) throws IOException {
    try (Coordinator coordinator = Coordinator.start(Settings.of(Cluster.pairs(arguments)))) {
      System.out.println(Addresses.text(coordinator.address()));
      System.in.readAllBytes();
    }
  }

  void signal(String name) throws IOException, InterruptedException {
    Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start();
    assertThat(kill.waitFor()).isZero();
  }

  /** SIGKILL. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
