package dev.cistern.testkit.fakes;

import java.util.ArrayList;
import java.util.List;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

/** Keeps the product's log, in the world's time. An error in it is a bug, and fails the run. */
public final class Journal extends Handler implements AutoCloseable {
  private static final Logger PRODUCT = Logger.getLogger("dev.cistern");

  private final World world;
  private final List<String> lines = new ArrayList<>();

  private Journal(World world) {
    this.world = world;
  }

  /** One at a time, since a process has one log. */
  public static Journal open(World world) {
    Journal journal = new Journal(world);
    PRODUCT.setUseParentHandlers(false);
    PRODUCT.addHandler(journal);
    return journal;
  }

  public void note(String line) {
    lines.add(world.nanoTime() / 1_000_000 + " ms: " + line);
  }

  public String text() {
    return String.join("\n", lines);
  }

  @Override
  public void publish(LogRecord entry) {
    note(entry.getMessage());
    if (entry.getLevel().equals(Level.SEVERE)) {
      world.fail(entry.getMessage(), entry.getThrown());
    }
  }

  @Override
  public void flush() {}

  @Override
  public void close() {
    PRODUCT.removeHandler(this);
    PRODUCT.setUseParentHandlers(true);
  }
}
