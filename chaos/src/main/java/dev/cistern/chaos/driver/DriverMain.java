package dev.cistern.chaos.driver;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.PrintStream;
import java.io.Serializable;
import java.util.Map;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * The Spark JVM. It answers each request on its standard input with an outcome or an error text.
 */
public final class DriverMain {
  private @Nullable SparkSession spark;

  /** Asks for a new application in place of the running one. */
  record Start(Map<String, String> settings) implements Serializable {}

  private DriverMain() {}

  public static void main(String[] args) {
    PrintStream pipe = System.out;
    System.setOut(System.err);
    DriverMain driver = new DriverMain();
    try {
      while (true) {
        Object answer = driver.answer(new ObjectInputStream(System.in).readObject());
        ObjectOutputStream out = new ObjectOutputStream(pipe);
        out.writeObject(answer);
        out.flush();
      }
    } catch (IOException | ClassNotFoundException e) {
      System.err.println("No more requests: " + e);
    } finally {
      // Spark's threads would keep the JVM alive.
      Runtime.getRuntime().halt(0);
    }
  }

  private Object answer(Object request) {
    try {
      return request instanceof Start start ? start(start) : run((Job<?>) request);
    } catch (Throwable failure) {
      return ExceptionUtils.getStackTrace(failure);
    }
  }

  private Outcome<?> start(Start start) {
    if (spark != null) {
      spark.stop();
    }
    SparkSession.Builder builder = SparkSession.builder();
    start.settings().forEach(builder::config);
    spark = builder.getOrCreate();
    return new MapRuns().outcome(spark.sparkContext().env().shuffleManager().getClass().getName());
  }

  private Outcome<?> run(Job<?> job) throws Exception {
    SparkSession session = requireNonNull(spark, "No application has started");
    SparkContext context = session.sparkContext();
    MapRuns runs = new MapRuns();
    context.addSparkListener(runs);
    try {
      Object answer = job.run(session);
      context.listenerBus().waitUntilEmpty(60_000);
      return runs.outcome(answer);
    } finally {
      context.removeSparkListener(runs);
      runs.shuffles().forEach(shuffle -> context.cleaner().get().doCleanupShuffle(shuffle, true));
    }
  }
}
