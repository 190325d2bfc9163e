package dev.cistern.testkit.spark;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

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
            .internalCreateDataFrame(
                generate(spark, table.getTableName(), scaleFactor).rdd(), schema(table), false)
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

  private static JavaRDD<InternalRow> generate(
      SparkSession spark, String table, double scaleFactor) {
    int parts = Math.max(MIN_FILES, (int) Math.ceil(MIN_FILES * scaleFactor));
    return JavaSparkContext.fromSparkContext(spark.sparkContext())
        .parallelize(IntStream.rangeClosed(1, parts).boxed().toList(), parts)
        .flatMap(part -> rows(TpchTable.getTable(table), scaleFactor, part, parts));
  }

  private static <E extends TpchEntity> Iterator<InternalRow> rows(
      TpchTable<E> table, double scaleFactor, int part, int parts) {
    List<TpchColumn<E>> columns = table.getColumns();
    return StreamSupport.stream(
            table.createGenerator(scaleFactor, part, parts).spliterator(), false)
        .<InternalRow>map(
            entity -> new GenericInternalRow(columns.stream().map(c -> value(c, entity)).toArray()))
        .iterator();
  }

  private static <E extends TpchEntity> Object value(TpchColumn<E> column, E entity) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> column.getIdentifier(entity);
      case INTEGER -> column.getInteger(entity);
      case DATE -> column.getDate(entity);
      case DOUBLE -> Decimal.apply(Math.round(column.getDouble(entity) * 100), 15, 2);
      case VARCHAR -> UTF8String.fromString(column.getString(entity));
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
