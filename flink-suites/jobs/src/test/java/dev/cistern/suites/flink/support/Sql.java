package dev.cistern.suites.flink.support;

import java.util.ArrayList;
import java.util.List;
import org.apache.flink.api.common.JobID;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;

/** A query's job and its rows, as text. */
public record Sql(JobID job, List<String> rows) {
  public static Sql run(TableEnvironment tables, String query) throws Exception {
    TableResult result = tables.executeSql(query);
    List<String> rows = new ArrayList<>();
    try (var collected = result.collect()) {
      collected.forEachRemaining(row -> rows.add(row.toString()));
    }
    return new Sql(result.getJobClient().orElseThrow().getJobID(), rows);
  }

  public List<String> sortedRows() {
    return rows.stream().sorted().toList();
  }
}
