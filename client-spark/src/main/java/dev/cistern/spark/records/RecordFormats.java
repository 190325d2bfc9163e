package dev.cistern.spark.records;

import dev.cistern.client.codec.Compressor;
import dev.cistern.client.codec.Lz4Compressor;
import java.security.SecureRandom;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;
import org.apache.spark.SparkConf;
import org.apache.spark.io.CompressionCodec;
import org.apache.spark.io.CompressionCodec$;
import org.apache.spark.io.LZ4CompressionCodec;
import org.apache.spark.serializer.Serializer;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Chooses formats by Spark's settings for compression, encryption and Kryo. Thread-safe. */
public final class RecordFormats {
  /** By name, so that a Spark without spark-sql never loads one of its classes. */
  private static final String ROW_SERIALIZER = "org.apache.spark.sql.execution.UnsafeRowSerializer";

  private final Compressor compressor;
  private final boolean unsafeKryo;
  private final @Nullable SecretKey key;
  private final SecureRandom random = new SecureRandom();

  public RecordFormats(SparkConf conf, Option<byte[]> encryptionKey) {
    compressor = compressor(conf);
    unsafeKryo = conf.getBoolean("spark.kryo.unsafe", true);
    key = encryptionKey.isEmpty() ? null : new SecretKeySpec(encryptionKey.get(), "AES");
  }

  private static Compressor compressor(SparkConf conf) {
    if (!conf.getBoolean("spark.shuffle.compress", true)) {
      return Compressor.NONE;
    }
    CompressionCodec codec = CompressionCodec$.MODULE$.createCodec(conf);
    return codec.getClass() == LZ4CompressionCodec.class
        ? Lz4Compressor.INSTANCE
        : new CodecCompressor(codec);
  }

  /** For one task, the fastest format that gives back what the serializer would. */
  public RecordFormat of(Serializer serializer) {
    RecordFormat plain = plain(serializer);
    return key == null ? plain : new EncryptedRecords(plain, key, random);
  }

  private RecordFormat plain(Serializer serializer) {
    if (serializer.getClass().getName().equals(ROW_SERIALIZER)) {
      return new RowRecords(serializer, compressor);
    }
    if (!serializer.supportsRelocationOfSerializedObjects()) {
      return new GroupedStreams(serializer.newInstance(), compressor);
    }
    return KryoRecords.suits(serializer)
        ? new KryoRecords(serializer, compressor, unsafeKryo)
        : new RelocatableStream(serializer.newInstance(), compressor);
  }
}
