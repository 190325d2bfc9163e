package dev.cistern.spark.records;

import java.io.ByteArrayInputStream;
import org.apache.spark.serializer.SerializationStream;
import org.apache.spark.serializer.SerializerInstance;
import scala.Tuple2;
import scala.collection.Iterator;
import scala.reflect.ClassTag;
import scala.reflect.ClassTag$;

/** Pairs in and out of a serializer's streams. */
final class Streams {
  private static final ClassTag<Object> ANY = ClassTag$.MODULE$.Any();

  private Streams() {}

  static void write(SerializationStream stream, Object key, Object value) {
    stream.writeKey(key, ANY);
    stream.writeValue(value, ANY);
  }

  /** The iterator closes its stream when it ends. */
  static Iterator<Tuple2<Object, Object>> read(
      SerializerInstance serializer, byte[] bytes, int offset, int length) {
    return serializer
        .deserializeStream(new ByteArrayInputStream(bytes, offset, length))
        .asKeyValueIterator();
  }
}
