package dev.cistern.suites.flink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.it.support.Fixtures;
import dev.cistern.suites.flink.support.Sessions;
import dev.cistern.suites.flink.support.Sql;
import dev.cistern.testkit.flink.Flink;
import dev.cistern.testkit.flink.TaskSource;
import dev.cistern.testkit.spark.TpchQuery;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.StreamSupport;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.runtime.typeutils.BigDecimalTypeInfo;
import org.apache.flink.types.Row;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The 22 TPC-H queries. Money is decimal, so sums are exact in any order. */
@Tag("long")
@ExtendWith(Fixtures.Resolver.class)
class TpchIT {
  private static final double SCALE = Double.parseDouble(System.getProperty("tpch.scale", "0.02"));
  private static final int PARTS = 3;

  private static Sessions sessions;

  @BeforeAll
  static void start(Fixtures fixtures) throws Exception {
    sessions = Sessions.start(fixtures);
  }

  @AfterAll
  static void stop() {
    sessions.close();
  }

  @ParameterizedTest
  @MethodSource("queries")
  void queryGivesTheSameRows(TpchQuery query) throws Exception {
    // Flink reserves the name that query 11 gives to a column.
    String text = query.text().replaceAll("\\bvalue\\b", "`value`");

    List<String> rows = sessions.agreeOn(flink -> Sql.run(tables(flink), text).sortedRows());

    assertThat(rows).isNotEmpty();
  }

  static List<TpchQuery> queries() {
    return TpchQuery.all();
  }

  private static StreamTableEnvironment tables(Flink flink) {
    StreamExecutionEnvironment job = flink.job(Map.of());
    StreamTableEnvironment tables = StreamTableEnvironment.create(job);
    for (TpchTable<?> table : TpchTable.getTables()) {
      String name = table.getTableName();
      TypeInformation<Row> type =
          Types.ROW_NAMED(
              table.getColumns().stream().map(TpchColumn::getColumnName).toArray(String[]::new),
              table.getColumns().stream().map(TpchIT::type).toArray(TypeInformation<?>[]::new));
      tables.createTemporaryView(
          name, TaskSource.of(job, PARTS, type, task -> rows(TpchTable.getTable(name), task)));
    }
    return tables;
  }

  private static <E extends TpchEntity> Iterator<Row> rows(TpchTable<E> table, int task) {
    return StreamSupport.stream(table.createGenerator(SCALE, task + 1, PARTS).spliterator(), false)
        .map(entity -> Row.of(table.getColumns().stream().map(c -> value(c, entity)).toArray()))
        .iterator();
  }

  private static TypeInformation<?> type(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> Types.LONG;
      case INTEGER -> Types.INT;
      case DATE -> Types.LOCAL_DATE;
      case DOUBLE -> BigDecimalTypeInfo.of(15, 2);
      case VARCHAR -> Types.STRING;
    };
  }

  private static <E extends TpchEntity> Object value(TpchColumn<E> column, E entity) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> column.getIdentifier(entity);
      case INTEGER -> column.getInteger(entity);
      case DATE -> LocalDate.ofEpochDay(column.getDate(entity));
      case DOUBLE -> BigDecimal.valueOf(Math.round(column.getDouble(entity) * 100), 2);
      case VARCHAR -> column.getString(entity);
    };
  }
}
