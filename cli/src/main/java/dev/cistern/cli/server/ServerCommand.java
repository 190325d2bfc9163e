package dev.cistern.cli.server;

import dev.cistern.cli.config.ConfigOptions;
import dev.cistern.core.server.Parts;
import dev.cistern.core.settings.Settings;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs a server until a signal ends the process, and then closes it gracefully. */
public abstract class ServerCommand implements Callable<Integer> {
  /** Starts the message with which a command fails, so that it can be found in a log. */
  public static final String ERROR_PREFIX = "cistern: ";

  private final Role role;

  @Mixin ConfigOptions config = new ConfigOptions();

  @Option(
      names = "--print-jvm-options",
      description = "Checks the settings, prints the JVM options that they need, and exits.")
  boolean printJvmOptions;

  ServerCommand(Role role) {
    this.role = role;
  }

  /** Returns once the server is of use, having added all that must be closed at exit. */
  abstract void start(Settings settings, Parts parts) throws IOException;

  @Override
  public final Integer call() throws IOException, InterruptedException {
    Lifeline.holdIfGiven(System.getenv());
    Settings settings = config.read();
    if (printJvmOptions) {
      System.out.println(String.join(" ", role.jvmOptions(settings, System.getenv())));
    } else {
      Parts parts = new Parts();
      Runtime.getRuntime().addShutdownHook(new Thread(parts::close, "cistern-shutdown"));
      start(settings, parts);
      new CountDownLatch(1).await();
    }
    return ExitCode.OK;
  }
}
