package dev.cistern.benchmarks.workloads;

import static dev.cistern.benchmarks.workloads.SqlJobs.repartition;
import static dev.cistern.benchmarks.workloads.Workload.Group.CORE;
import static dev.cistern.benchmarks.workloads.Workload.Group.PATHS;

import dev.cistern.testkit.spark.TpchQuery;
import java.util.List;
import java.util.stream.Stream;

/** Every workload, by name. */
public final class Workloads {
  public static final Workload JAVA = new Workload("java", PATHS, RddJobs::javaSerialization, null);
  public static final Workload PYSPARK =
      new Workload("pyspark", PATHS, PythonJob::partitionBy, null);

  private static final int MILLION = 1_000_000;

  private static final List<Workload> ALL =
      Stream.concat(
              Stream.of(
                  repartition("bulk", CORE, Rows.NOISE, 10 * MILLION, 16, 200),
                  repartition("facts", CORE, Rows.FACTS, 30 * MILLION, 32, 200),
                  repartition("wide", CORE, Rows.FACTS, 10 * MILLION, 1000, 2000),
                  SqlJobs.tiny(),
                  new Workload("skew", CORE, SqlJobs::skewJoin, null),
                  new Workload("rdd", CORE, RddJobs::partitionBy, RddJobs::floor),
                  repartition("negatives", PATHS, Rows.NEGATIVES, 10 * MILLION, 32, 200),
                  repartition("doubles", PATHS, Rows.DOUBLES, 10 * MILLION, 32, 200),
                  repartition("fractions", PATHS, Rows.FRACTIONS, 10 * MILLION, 32, 200),
                  repartition("decimals", PATHS, Rows.DECIMALS, 10 * MILLION, 32, 200),
                  repartition("nulls", PATHS, Rows.NULLS, 10 * MILLION, 32, 200),
                  repartition("strings", PATHS, Rows.STRINGS, 10 * MILLION, 32, 200),
                  repartition("nested", PATHS, Rows.NESTED, 5 * MILLION, 32, 200),
                  repartition("columns-200", PATHS, Rows.COLUMNS_200, MILLION, 32, 200),
                  repartition("partitions-3", PATHS, Rows.FACTS, 10 * MILLION, 32, 3),
                  repartition("partitions-20000", PATHS, Rows.FACTS, 10 * MILLION, 32, 20_000),
                  new Workload("coalesced", PATHS, SqlJobs::coalescedRead, null),
                  new Workload("local", PATHS, SqlJobs::localRead, null),
                  new Workload("kryo", PATHS, RddJobs::objects, null),
                  JAVA,
                  new Workload("combine", PATHS, RddJobs::combine, null),
                  new Workload("sort", PATHS, RddJobs::sort, null),
                  PYSPARK),
              TpchQuery.all().stream().map(SqlJobs::tpch))
          .toList();

  private Workloads() {}

  /** The workload of this name, or all those in the group of this name. */
  public static List<Workload> named(String name) {
    List<Workload> found =
        ALL.stream()
            .filter(w -> w.name().equals(name) || w.group().name().equalsIgnoreCase(name))
            .toList();
    if (found.isEmpty()) {
      List<String> names = ALL.stream().map(Workload::name).toList();
      throw new IllegalArgumentException(
          "No workload '" + name + "'. Give core, paths, tpch or any of " + names);
    }
    return found;
  }
}
