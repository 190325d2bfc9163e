package dev.cistern.spark.records;

import dev.cistern.client.codec.BlockEncoder;
import dev.cistern.client.codec.Compressor;
import dev.cistern.client.write.AttemptWriter;
import dev.cistern.spark.rows.RowDecoder;
import dev.cistern.spark.rows.RowEncoder;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.apache.spark.serializer.Serializer;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.UnsafeRowSerializer;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;
import scala.Product2;
import scala.Tuple2;

/** Spark SQL's rows, packed by column. The key is only the partition, and is not stored. */
final class RowRecords implements RecordFormat {
  private static final VarHandle NUM_FIELDS = serializerField("numFields", int.class);
  private static final VarHandle DATA_SIZE = serializerField("dataSize", SQLMetric.class);

  private final int numFields;
  private final @Nullable SQLMetric dataSize;
  private final Compressor compressor;

  RowRecords(Serializer serializer, Compressor compressor) {
    numFields = (int) NUM_FIELDS.get((UnsafeRowSerializer) serializer);
    dataSize = (SQLMetric) DATA_SIZE.get((UnsafeRowSerializer) serializer);
    this.compressor = compressor;
  }

  private static VarHandle serializerField(String name, Class<?> type) {
    try {
      return MethodHandles.privateLookupIn(UnsafeRowSerializer.class, MethodHandles.lookup())
          .findVarHandle(UnsafeRowSerializer.class, name, type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("This build of Spark SQL differs from Apache's: " + e, e);
    }
  }

  @Override
  public BlockEncoder encoder() {
    return new RowEncoder(numFields, compressor);
  }

  @Override
  public Sink sink(AttemptWriter writer) {
    return new Sink() {
      private long rowBytes;

      @Override
      public void write(int partition, Object key, Object value) {
        UnsafeRow row = (UnsafeRow) value;
        int length = row.getSizeInBytes();
        long at = writer.reserve(partition, length);
        row.writeToMemory(writer.arena(), Platform.BYTE_ARRAY_OFFSET + at);
        rowBytes += length;
      }

      @Override
      public void finish() {
        // Adaptive execution takes this for the stage's size when it decides what to broadcast.
        if (dataSize != null) {
          dataSize.add(rowBytes);
        }
      }
    };
  }

  @Override
  public Source source() {
    RowDecoder decoder = new RowDecoder(numFields, compressor);
    UnsafeRow row = new UnsafeRow(numFields);
    Product2<Object, Object> pair = new Tuple2<>(0, row);
    return new Source() {
      @Override
      public void reset(byte[] payload, int offset, int length) {
        decoder.reset(payload, offset, length);
      }

      @Override
      public boolean hasNext() {
        return decoder.hasNext();
      }

      @Override
      public Product2<Object, Object> next() {
        decoder.next(row);
        return pair;
      }
    };
  }
}
