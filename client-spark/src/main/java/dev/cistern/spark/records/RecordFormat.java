package dev.cistern.spark.records;

import dev.cistern.client.codec.BlockEncoder;
import dev.cistern.client.write.AttemptWriter;
import scala.Product2;

/** How the records of one serializer are stored. Each task makes its own. */
public interface RecordFormat {
  /** Whether a partition's records should reach the sink together, because it cannot mix them. */
  default boolean needsGrouping() {
    return false;
  }

  BlockEncoder encoder();

  Sink sink(AttemptWriter writer);

  Source source();

  /** Takes records, and has copied each by the time it returns. */
  interface Sink {
    void write(int partition, Object key, Object value);

    /** Follows the last record. */
    default void finish() {}
  }

  /** Decodes one payload after another. Every payload has at least one record. */
  interface Source {
    /** May spoil the record that was handed out last. */
    void reset(byte[] payload, int offset, int length);

    boolean hasNext();

    /** The record may be reused by the next call. */
    Product2<Object, Object> next();
  }
}
