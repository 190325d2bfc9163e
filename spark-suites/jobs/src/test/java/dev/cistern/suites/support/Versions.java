package dev.cistern.suites.support;

import java.util.Arrays;
import org.apache.spark.package$;

/** The Spark on the class path. These classes are compiled once, against the oldest. */
public final class Versions {
  private Versions() {}

  public static String spark() {
    return package$.MODULE$.SPARK_VERSION();
  }

  public static boolean sparkIsAtLeast(int... version) {
    int[] running = Arrays.stream(spark().split("\\.")).mapToInt(Integer::parseInt).toArray();
    return Arrays.compare(running, version) >= 0;
  }
}
