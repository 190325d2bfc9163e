package dev.cistern.spark.records;

import dev.cistern.client.codec.ByteSink;
import dev.cistern.client.codec.ByteSource;
import dev.cistern.client.codec.Compressor;
import dev.cistern.client.codec.Varints;
import dev.cistern.client.write.AttemptWriter;
import java.util.NoSuchElementException;
import org.apache.spark.serializer.SerializationStream;
import org.apache.spark.serializer.SerializerInstance;
import org.jspecify.annotations.Nullable;
import scala.Product2;
import scala.Tuple2;
import scala.collection.Iterator;

/**
 * For serializers whose records refer to earlier ones, as Java's do. A run of one partition's
 * records becomes a complete stream, which is stored after its length.
 */
final class GroupedStreams extends SerializedRecords {
  /** Long enough that a stream's class descriptions do not count. */
  private static final int STREAM_BYTES = 256 << 10;

  private final SerializerInstance serializer;

  GroupedStreams(SerializerInstance serializer, Compressor compressor) {
    super(compressor);
    this.serializer = serializer;
  }

  @Override
  public boolean needsGrouping() {
    return true;
  }

  @Override
  public Sink sink(AttemptWriter writer) {
    ByteSink run = new ByteSink();
    return new Sink() {
      private @Nullable SerializationStream stream;
      private int runPartition;

      @Override
      public void write(int partition, Object key, Object value) {
        if (partition != runPartition || run.size() >= STREAM_BYTES) {
          finish();
        }
        if (stream == null) {
          stream = serializer.serializeStream(run);
          runPartition = partition;
        }
        Streams.write(stream, key, value);
      }

      @Override
      public void finish() {
        if (stream == null) {
          return;
        }
        stream.close();
        stream = null;
        int length = run.size();
        int prefix = Varints.size(length);
        int at = writer.reserve(runPartition, Math.addExact(prefix, length));
        Varints.put(length, prefix, writer.arena(), at);
        System.arraycopy(run.bytes(), 0, writer.arena(), at + prefix, length);
        run.size(0);
      }
    };
  }

  @Override
  public Source source() {
    ByteSource streams = new ByteSource();
    return new ExpandingSource() {
      private @Nullable Iterator<Tuple2<Object, Object>> records;
      private int position;
      private int end;

      @Override
      void start(byte[] bytes, int offset, int length) {
        streams.reset(bytes, offset, length);
        position = offset;
        end = offset + length;
      }

      @Override
      public boolean hasNext() {
        return position < end || (records != null && records.hasNext());
      }

      @Override
      public Product2<Object, Object> next() {
        while (records == null || !records.hasNext()) {
          if (position == end) {
            throw new NoSuchElementException();
          }
          long length = streams.readVarint();
          int start = streams.take(length);
          position = start + (int) length;
          records = Streams.read(serializer, streams.bytes(), start, (int) length);
        }
        return records.next();
      }
    };
  }
}
