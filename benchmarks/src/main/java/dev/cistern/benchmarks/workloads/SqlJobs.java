package dev.cistern.benchmarks.workloads;

import static org.apache.spark.sql.functions.col;

import dev.cistern.benchmarks.workloads.Workload.Body;
import dev.cistern.benchmarks.workloads.Workload.Group;
import dev.cistern.testkit.spark.Checksum;
import dev.cistern.testkit.spark.TpchQuery;
import dev.cistern.testkit.spark.TpchTables;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** The workloads that shuffle SQL rows. */
final class SqlJobs {
  private static final String AQE = "spark.sql.adaptive.enabled";
  private static final long DIMENSION_ROWS = 100_000;

  private SqlJobs() {}

  static Workload repartition(
      String name, Group group, Rows rows, long count, int maps, int partitions) {
    return new Workload(
        name,
        group,
        job ->
            job.checksum(
                rows.make(job, job.scaled(count), maps).repartition(partitions, col("key"))),
        job -> job.checksum(rows.make(job, job.scaled(count), maps + partitions)));
  }

  /** The scale sets the number of jobs, not their size. */
  static Workload tiny() {
    return new Workload(
        "tiny",
        Group.CORE,
        repeated(job -> job.checksum(Rows.FACTS.make(job, 10_000, 4).repartition(32, col("key")))),
        repeated(job -> job.checksum(Rows.FACTS.make(job, 10_000, 4 + 32))));
  }

  private static Body repeated(Body body) {
    return job -> {
      Checksum total = Checksum.EMPTY;
      for (long left = job.scaled(100); left > 0; left--) {
        total = total.plus(body.run(job));
      }
      return total;
    };
  }

  static Checksum skewJoin(Job job) throws Exception {
    long threshold = job.scaled(16 << 20);
    job.set("spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes", threshold);
    job.set("spark.sql.adaptive.advisoryPartitionSizeInBytes", threshold);
    return adaptive(job, join(job, Rows.skewedFacts(DIMENSION_ROWS)), "skew=true");
  }

  /** AQE finds the small side after both are written, so each task reads one map's whole output. */
  static Checksum localRead(Job job) throws Exception {
    job.set("spark.sql.adaptive.autoBroadcastJoinThreshold", "64m");
    job.set("spark.sql.adaptive.nonEmptyPartitionRatioForBroadcastJoin", 0);
    boolean local =
        Boolean.parseBoolean(
            job.spark().conf().get("spark.sql.adaptive.localShuffleReader.enabled"));
    return adaptive(
        job,
        join(job, Rows.evenFacts(DIMENSION_ROWS)),
        local ? "AQEShuffleRead local" : "BroadcastHashJoin");
  }

  static Checksum coalescedRead(Job job) throws Exception {
    job.set("spark.sql.shuffle.partitions", 2000);
    Dataset<Row> facts = Rows.FACTS.make(job, job.scaled(10_000_000), 32);
    return adaptive(job, facts.repartition(col("key")), "AQEShuffleRead coalesced");
  }

  static Workload tpch(TpchQuery query) {
    Body body =
        job -> {
          job.set(AQE, true);
          job.untimed(
              () -> {
                TpchTables.register(job.spark(), job.tpchScale(), job.tpchFolder());
                return null;
              });
          return Checksum.inOrder(query.answer(job.spark()));
        };
    return new Workload(query.toString(), Group.TPCH, body, null);
  }

  private static Dataset<Row> join(Job job, Rows facts) {
    job.set("spark.sql.autoBroadcastJoinThreshold", -1);
    Dataset<Row> dimension = Rows.dimension().make(job, DIMENSION_ROWS, 2);
    return facts.make(job, job.scaled(12_000_000), 64).join(dimension, "key");
  }

  /** Runs a query under AQE, and fails if it did not take the path that the workload is about. */
  private static Checksum adaptive(Job job, Dataset<Row> query, String inPlan) throws Exception {
    job.set(AQE, true);
    Checksum answer = job.checksum(query);
    String plan = query.queryExecution().executedPlan().toString();
    if (!plan.contains(inPlan)) {
      throw new IllegalStateException("The final plan lacks '" + inPlan + "':\n" + plan);
    }
    return answer;
  }
}
