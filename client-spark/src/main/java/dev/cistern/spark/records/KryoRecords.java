package dev.cistern.spark.records;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import com.esotericsoftware.kryo.io.UnsafeInput;
import com.esotericsoftware.kryo.io.UnsafeOutput;
import dev.cistern.client.codec.Compressor;
import dev.cistern.client.codec.MalformedPayloadException;
import dev.cistern.client.write.AttemptWriter;
import org.apache.spark.serializer.KryoSerializer;
import org.apache.spark.serializer.Serializer;
import org.jspecify.annotations.Nullable;
import scala.Product2;
import scala.Tuple2;

/**
 * Keys and values through one reused Kryo buffer. Each starts with a tag, and the commonest types
 * skip Kryo itself: it clears its table of references after every object, however small.
 */
final class KryoRecords extends SerializedRecords {
  private static final byte OTHER = 0;
  private static final byte LONG = 1;
  private static final byte INT = 2;
  private static final byte DOUBLE = 3;
  private static final byte STRING = 4;
  private static final byte BYTES = 5;

  private static final int FIRST_BUFFER_BYTES = 4096;
  private static final int UNLIMITED = -1;

  private final KryoSerializer serializer;
  private final boolean unsafe;

  /** Made when first needed, since that takes longer than a small task does. */
  private @Nullable Kryo kryo;

  KryoRecords(Serializer serializer, Compressor compressor, boolean unsafe) {
    super(compressor);
    this.serializer = (KryoSerializer) serializer;
    this.unsafe = unsafe;
  }

  /** False also for a subclass that makes its own streams, which must not be bypassed. */
  static boolean suits(Serializer serializer) {
    try {
      return serializer.getClass().getMethod("newInstance").getDeclaringClass()
          == KryoSerializer.class;
    } catch (NoSuchMethodException e) {
      throw new LinkageError("A serializer has no newInstance method", e);
    }
  }

  @Override
  public Sink sink(AttemptWriter writer) {
    Output output = newOutput();
    return (partition, key, value) -> {
      output.clear();
      write(key, output);
      write(value, output);
      append(writer, partition, output.getBuffer(), output.position());
    };
  }

  @Override
  public Source source() {
    Input input = unsafe ? new UnsafeInput() : new Input();
    return new ExpandingSource() {
      @Override
      void start(byte[] bytes, int offset, int length) {
        input.setBuffer(bytes, offset, length);
      }

      @Override
      public boolean hasNext() {
        return input.position() < input.limit();
      }

      @Override
      public Product2<Object, Object> next() {
        return new Tuple2<>(read(input), read(input));
      }
    };
  }

  Output newOutput() {
    return unsafe
        ? new UnsafeOutput(FIRST_BUFFER_BYTES, UNLIMITED)
        : new Output(FIRST_BUFFER_BYTES, UNLIMITED);
  }

  void write(Object object, Output output) {
    if (object instanceof Long number) {
      output.writeByte(LONG);
      output.writeVarLong(number, false);
    } else if (object instanceof String text) {
      output.writeByte(STRING);
      output.writeString(text);
    } else if (object instanceof Integer number) {
      output.writeByte(INT);
      output.writeVarInt(number, false);
    } else if (object instanceof Double number) {
      output.writeByte(DOUBLE);
      output.writeLong(Double.doubleToRawLongBits(number));
    } else if (object instanceof byte[] bytes) {
      output.writeByte(BYTES);
      output.writeVarInt(bytes.length, true);
      output.writeBytes(bytes);
    } else {
      output.writeByte(OTHER);
      kryo().writeClassAndObject(output, object);
    }
  }

  private Object read(Input input) {
    return switch (input.readByte()) {
      case LONG -> Long.valueOf(input.readVarLong(false));
      case STRING -> input.readString();
      case INT -> Integer.valueOf(input.readVarInt(false));
      case DOUBLE -> Double.valueOf(Double.longBitsToDouble(input.readLong()));
      case BYTES -> input.readBytes(input.readVarInt(true));
      case OTHER -> kryo().readClassAndObject(input);
      default -> throw new MalformedPayloadException("an object has an unknown tag", null);
    };
  }

  private Kryo kryo() {
    if (kryo == null) {
      kryo = serializer.newKryo();
    }
    return kryo;
  }
}
