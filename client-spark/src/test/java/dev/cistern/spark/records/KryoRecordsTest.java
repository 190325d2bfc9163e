package dev.cistern.spark.records;

import static org.assertj.core.api.Assertions.assertThat;

import com.esotericsoftware.kryo.io.Output;
import dev.cistern.client.codec.ByteSink;
import dev.cistern.client.codec.Lz4Compressor;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.apache.spark.SparkConf;
import org.apache.spark.serializer.KryoSerializer;
import scala.Product2;

final class KryoRecordsTest {
  private static final KryoSerializer KRYO = new KryoSerializer(new SparkConf(false));

  @Property(seed = "1")
  void typesThatSkipKryoComeBackBitForBit(
      @ForAll("objects") List<Object> objects, @ForAll boolean unsafe) {
    KryoRecords format = new KryoRecords(KRYO, Lz4Compressor.INSTANCE, unsafe);
    Output output = format.newOutput();
    for (Object object : objects) {
      format.write(object, output);
      format.write(object, output);
    }
    ByteSink payload = new ByteSink();
    int[] lengths = {output.position()};
    format.encoder().encode(output.getBuffer(), new int[] {0}, lengths, 0, 1, payload);

    RecordFormat.Source source = format.source();
    source.reset(payload.bytes(), 0, payload.size());
    List<Object> keys = new ArrayList<>();
    List<Object> values = new ArrayList<>();
    while (source.hasNext()) {
      Product2<Object, Object> pair = source.next();
      keys.add(exact(pair._1()));
      values.add(exact(pair._2()));
    }

    assertThat(keys).isEqualTo(objects.stream().map(KryoRecordsTest::exact).toList());
    assertThat(values).isEqualTo(keys);
  }

  @Provide
  Arbitrary<List<Object>> objects() {
    Arbitrary<Long> bits = Arbitraries.longs();
    // Every UTF-16 unit, lone surrogates included.
    Arbitrary<String> text =
        Arbitraries.integers()
            .between(0, Character.MAX_VALUE)
            .list()
            .map(units -> new String(units.stream().mapToInt(u -> u).toArray(), 0, units.size()));
    return Arbitraries.<Object>oneOf(
            bits,
            Arbitraries.integers(),
            bits.map(Double::longBitsToDouble),
            bits.map(payload -> Double.longBitsToDouble(payload | 0x7ff8L << 48)),
            Arbitraries.strings().ascii().ofMaxLength(70),
            text,
            Arbitraries.bytes().array(byte[].class))
        .list()
        .ofMinSize(1)
        .ofMaxSize(20);
  }

  /** Compares what {@code equals} would not: a NaN's payload, and an array's contents. */
  private static Object exact(Object object) {
    if (object instanceof Double number) {
      return List.of(Double.doubleToRawLongBits(number));
    }
    return object instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : object;
  }
}
