package dev.cistern.spark.records;

import static java.util.Objects.requireNonNull;

import dev.cistern.client.codec.ByteSink;
import dev.cistern.client.codec.Compressor;
import dev.cistern.client.write.AttemptWriter;
import org.apache.spark.serializer.SerializationStream;
import org.apache.spark.serializer.SerializerInstance;
import org.jspecify.annotations.Nullable;
import scala.Product2;
import scala.Tuple2;
import scala.collection.Iterator;

/** For any serializer whose stream can be cut between records, and joined in another order. */
final class RelocatableStream extends SerializedRecords {
  private final SerializerInstance serializer;

  RelocatableStream(SerializerInstance serializer, Compressor compressor) {
    super(compressor);
    this.serializer = serializer;
  }

  @Override
  public Sink sink(AttemptWriter writer) {
    ByteSink record = new ByteSink();
    SerializationStream stream = serializer.serializeStream(record);
    return new Sink() {
      @Override
      public void write(int partition, Object key, Object value) {
        record.size(0);
        Streams.write(stream, key, value);
        stream.flush();
        append(writer, partition, record.bytes(), record.size());
      }

      @Override
      public void finish() {
        stream.close();
      }
    };
  }

  @Override
  public Source source() {
    return new ExpandingSource() {
      private @Nullable Iterator<Tuple2<Object, Object>> records;

      @Override
      void start(byte[] bytes, int offset, int length) {
        records = Streams.read(serializer, bytes, offset, length);
      }

      @Override
      public boolean hasNext() {
        return records != null && records.hasNext();
      }

      @Override
      public Product2<Object, Object> next() {
        return requireNonNull(records).next();
      }
    };
  }
}
