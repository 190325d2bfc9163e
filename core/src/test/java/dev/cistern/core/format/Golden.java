package dev.cistern.core.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cistern.core.model.Ids;
import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.ShuffleKey;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.io.InputStream;
import java.util.HexFormat;

/** Frozen samples of the formats. A change to their bytes needs a new version, never an edit. */
public final class Golden {
  public static final ApplicationId APPLICATION =
      Ids.parseApplication("0102030405060708090a0b0c0d0e0f10").orElseThrow();
  public static final ShuffleKey SHUFFLE = Ids.shuffle(APPLICATION, 3, 1);
  public static final int SALT = Blocks.salt(SHUFFLE);

  private Golden() {}

  public static byte[] bytes(String name) throws IOException {
    try (InputStream in = Golden.class.getResourceAsStream("/golden/v1/" + name + ".hex")) {
      return HexFormat.of().parseHex(new String(in.readAllBytes(), UTF_8).replaceAll("\\s", ""));
    }
  }

  /** The batch in {@code batch.hex}, whose first block is {@code block.hex}. */
  public static Batch batch() {
    BatchBuilder builder =
        new BatchBuilder(Unpooled.buffer(128), new Origin(SALT, 7, (1L << 32) + 9));
    builder.add(5, 2, "cistern".getBytes(UTF_8), 7);
    builder.add(6, 0, new byte[0], 0);
    return builder.build(4);
  }
}
