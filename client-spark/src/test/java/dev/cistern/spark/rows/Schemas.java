package dev.cistern.spark.rows;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.CalendarInterval;
import org.apache.spark.unsafe.types.UTF8String;

/** Makes random Spark SQL types, each with a source of its values. */
final class Schemas {
  record Field(DataType type, Supplier<Object> values) {}

  private static final int FLAT_KINDS = 13;

  private Schemas() {}

  static Field struct(Random random, int numFields, int depth) {
    List<Field> fields = Stream.generate(() -> nullable(random, depth)).limit(numFields).toList();
    StructType type = new StructType();
    for (Field field : fields) {
      type = type.add("f" + type.size(), field.type());
    }
    return new Field(
        type,
        () -> new GenericInternalRow(fields.stream().map(each -> each.values().get()).toArray()));
  }

  private static Field nullable(Random random, int depth) {
    Field field = field(random, depth);
    int percent = new int[] {0, 0, 2, 50, 100}[random.nextInt(5)];
    return new Field(
        field.type(), () -> random.nextInt(100) < percent ? null : field.values().get());
  }

  private static Field field(Random random, int depth) {
    int unused = random.nextInt(64);
    Supplier<Long> number = () -> random.nextLong() >> unused;
    return switch (random.nextInt(depth == 0 ? FLAT_KINDS : FLAT_KINDS + 3)) {
      case 0 -> new Field(DataTypes.BooleanType, random::nextBoolean);
      case 1 -> new Field(DataTypes.ByteType, () -> number.get().byteValue());
      case 2 -> new Field(DataTypes.ShortType, () -> number.get().shortValue());
      case 3 -> new Field(DataTypes.IntegerType, () -> number.get().intValue());
      case 4 -> new Field(DataTypes.LongType, number::get);
      case 5 -> new Field(DataTypes.TimestampType, () -> 1_700_000_000_000_000L + number.get());
      case 6 -> new Field(DataTypes.FloatType, () -> Float.intBitsToFloat(random.nextInt()));
      case 7 -> new Field(DataTypes.DoubleType, () -> Double.longBitsToDouble(number.get()));
      case 8 -> new Field(DataTypes.DoubleType, () -> number.get().doubleValue() / 100);
      case 9 -> decimal(random, 1 + random.nextInt(38));
      case 10 -> new Field(DataTypes.StringType, () -> UTF8String.fromString("é" + number.get()));
      case 11 -> new Field(DataTypes.BinaryType, () -> bytes(random, unused));
      case 12 ->
          new Field(
              DataTypes.CalendarIntervalType, () -> new CalendarInterval(1, unused, number.get()));
      case 13 -> struct(random, random.nextInt(4), depth - 1);
      case 14 -> {
        Field element = nullable(random, depth - 1);
        yield new Field(
            DataTypes.createArrayType(element.type()),
            () -> array(element.values(), random.nextInt(5)));
      }
      default -> {
        Field value = nullable(random, depth - 1);
        yield new Field(
            DataTypes.createMapType(DataTypes.LongType, value.type()),
            () -> new ArrayBasedMapData(array(random::nextLong, 2), array(value.values(), 2)));
      }
    };
  }

  private static Field decimal(Random random, int precision) {
    return new Field(
        DataTypes.createDecimalType(precision, 1),
        () -> {
          BigInteger digits = new BigInteger(random.nextInt(3 * precision + 1), random);
          BigDecimal value = new BigDecimal(random.nextBoolean() ? digits : digits.negate(), 1);
          return Decimal.apply(value, precision, 1);
        });
  }

  private static GenericArrayData array(Supplier<Object> values, int size) {
    return new GenericArrayData(Stream.generate(values).limit(size).toArray());
  }

  private static byte[] bytes(Random random, int maxLength) {
    byte[] bytes = new byte[random.nextInt(maxLength + 1)];
    random.nextBytes(bytes);
    return bytes;
  }
}
