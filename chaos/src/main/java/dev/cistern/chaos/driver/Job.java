package dev.cistern.chaos.driver;

import java.io.Serializable;
import org.apache.spark.sql.SparkSession;

/** Work that is sent to the Spark JVM. Its answer comes back, so it must be serializable too. */
public interface Job<T> extends Serializable {
  T run(SparkSession spark) throws Exception;
}
