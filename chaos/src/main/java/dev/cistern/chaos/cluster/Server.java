package dev.cistern.chaos.cluster;

import static java.util.Objects.requireNonNull;

import dev.cistern.core.wire.Address;
import dev.cistern.testkit.spark.ChildProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Predicate;
import org.awaitility.core.ConditionTimeoutException;
import org.jspecify.annotations.Nullable;

/** A JVM that keeps its address and its folder across restarts. Each run has a log of its own. */
public final class Server implements Machine {
  private final Path folder;
  private final Address address;
  private final ProcessBuilder command;
  private final Predicate<Address> answers;
  private volatile @Nullable ChildProcess child;
  private volatile boolean signalled;
  private volatile boolean paused;
  private volatile boolean retired;
  private int runs;

  Server(Path folder, Address address, ProcessBuilder command, Predicate<Address> answers) {
    this.folder = folder;
    this.address = address;
    this.command = command;
    this.answers = answers;
  }

  public Address address() {
    return address;
  }

  public Disk disk() {
    return new Disk(folder);
  }

  public Process process() {
    return requireNonNull(child, "The server has not been started").process();
  }

  @Override
  public void start() throws IOException {
    launch();
    awaitAnswer();
  }

  /** Kills it and starts it with one setting changed, for that run alone. */
  public void restartWith(String key, String value) throws IOException {
    String option = "--set=" + key + "=" + value;
    kill();
    command.command().add(option);
    try {
      start();
    } finally {
      command.command().remove(option);
    }
  }

  void launch() throws IOException {
    if (paused && isRunning()) {
      resume();
    }
    if (signalled) {
      awaitExit();
    }
    requireNoCrash();
    launchUnlessRunning();
  }

  /** Like a supervisor, it tries again if the server refuses to start during another's outage. */
  void awaitAnswer() throws IOException {
    try {
      Waiting.forThe("start of " + this)
          .until(
              () -> {
                launchUnlessRunning();
                return answers.test(address);
              });
    } catch (ConditionTimeoutException e) {
      throw requireNonNull(child).failure(this + " did not start");
    }
  }

  @Override
  public void kill() {
    signalled = true;
    if (child != null) {
      process().destroyForcibly().onExit().join();
    }
  }

  @Override
  public void terminate() {
    signalled = true;
    process().toHandle().destroy();
  }

  @Override
  public void pause() throws IOException {
    Signals.send("STOP", process());
    paused = true;
  }

  @Override
  public void resume() throws IOException {
    Signals.send("CONT", process());
    paused = false;
  }

  public void awaitExit() {
    Waiting.forThe("exit of " + this).until(() -> !isRunning());
  }

  public boolean isRunning() {
    return child != null && process().isAlive();
  }

  /** Fails if the server has ended without being told to. */
  public void requireNoCrash() throws IOException {
    ChildProcess last = child;
    if (last != null && !signalled && !last.process().isAlive()) {
      throw last.failure(this + " ended by itself with status " + last.process().exitValue());
    }
  }

  /** Kills it for good, even if another thread is starting it. */
  synchronized void retire() {
    retired = true;
    kill();
  }

  @Override
  public String toString() {
    return folder.getFileName().toString();
  }

  private synchronized void launchUnlessRunning() throws IOException {
    if (retired) {
      throw new IOException("The cluster has stopped");
    }
    if (!isRunning()) {
      child =
          ChildProcess.start(
              command, folder.resolveSibling("logs/" + this + "." + ++runs + ".log"));
      signalled = false;
    }
  }
}
