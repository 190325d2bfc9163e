package dev.cistern.cli.server;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.util.Map;
import org.slf4j.LoggerFactory;

/**
 * Ends a server with the process that started it. The parent holds the server's standard input
 * open, and the system closes it however the parent dies. The request travels in the environment,
 * so the same command line also runs on its own.
 */
public final class Lifeline {
  private static final String VARIABLE = "CISTERN_ENDS_WITH_PARENT";

  private Lifeline() {}

  /** The caller must keep the process reachable, and leave its standard input open. */
  public static void give(ProcessBuilder child) {
    child.redirectInput(Redirect.PIPE).environment().put(VARIABLE, "true");
  }

  static void holdIfGiven(Map<String, String> environment) {
    if (environment.containsKey(VARIABLE)) {
      Thread watcher = new Thread(Lifeline::haltAtEndOfInput, "cistern-lifeline");
      watcher.setDaemon(true);
      watcher.start();
    }
  }

  private static void haltAtEndOfInput() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      LoggerFactory.getLogger(Lifeline.class).warn("Lost the pipe from the parent process", e);
    }
    Runtime.getRuntime().halt(1);
  }
}
