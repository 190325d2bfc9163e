package dev.cistern.testkit.spark;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** The eight TPC-H tables as Parquet files. Money is decimal, so sums are exact in any order. */
public final class TpchTables {
  private static final int MIN_FILES = 4;

  private TpchTables() {}

  /**
   * Makes each table a view in {@code spark}, first generating those that {@code folder} does not
   * yet hold at this scale factor. The generator takes 300 MB of heap in each executor.
   */
  public static void register(SparkSession spark, double scaleFactor, Path folder) {
    for (TpchTable<?> table : TpchTable.getTables()) {
      Path files = folder.resolve("sf" + scaleFactor).resolve(table.getTableName());
      String location = files.toAbsolutePath().toString();
      if (!Files.exists(files.resolve("_SUCCESS"))) {
        spark
            .createDataFrame(generate(spark, table.getTableName(), scaleFactor), schema(table))
            .write()
            .mode(SaveMode.Overwrite)
            .parquet(location);
      }
      spark
          .read()
          .schema(schema(table))
          .parquet(location)
          .createOrReplaceTempView(table.getTableName());
    }
  }

  private static JavaRDD<Row> generate(SparkSession spark, String table, double scaleFactor) {
    int parts = Math.max(MIN_FILES, (int) Math.ceil(MIN_FILES * scaleFactor));
    return JavaSparkContext.fromSparkContext(spark.sparkContext())
        .parallelize(IntStream.rangeClosed(1, parts).boxed().toList(), parts)
        .flatMap(part -> rows(TpchTable.getTable(table), scaleFactor, part, parts));
  }

  private static <E extends TpchEntity> Iterator<Row> rows(
      TpchTable<E> table, double scaleFactor, int part, int parts) {
    List<TpchColumn<E>> columns = table.getColumns();
    return StreamSupport.stream(
            table.createGenerator(scaleFactor, part, parts).spliterator(), false)
        .map(entity -> RowFactory.create(columns.stream().map(c -> value(c, entity)).toArray()))
        .iterator();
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

  private static StructType schema(TpchTable<?> table) {
    StructType schema = new StructType();
    for (TpchColumn<?> column : table.getColumns()) {
      DataType type =
          switch (column.getType().getBase()) {
            case IDENTIFIER -> DataTypes.LongType;
            case INTEGER -> DataTypes.IntegerType;
            case DATE -> DataTypes.DateType;
            case DOUBLE -> DataTypes.createDecimalType(15, 2);
            case VARCHAR -> DataTypes.StringType;
          };
      schema = schema.add(column.getColumnName(), type);
    }
    return schema;
  }
}
