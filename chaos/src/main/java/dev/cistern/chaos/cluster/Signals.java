package dev.cistern.chaos.cluster;

import java.io.IOException;

/** Sends the signals that Java cannot. */
public final class Signals {
  private Signals() {}

  public static void send(String signal, Process process) throws IOException {
    String command = "kill -" + signal + " " + process.pid();
    if (!process.isAlive()
        || new ProcessBuilder("sh", "-c", command).start().onExit().join().exitValue() != 0) {
      throw new IOException(command + " failed");
    }
  }
}
