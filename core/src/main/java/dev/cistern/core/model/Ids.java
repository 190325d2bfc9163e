package dev.cistern.core.model;

import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.ShuffleKey;
import dev.cistern.core.wire.SlotId;
import java.util.HexFormat;
import java.util.Optional;
import java.util.random.RandomGenerator;

/** Makes ids, and writes them the way that keys, folders and logs show them. */
public final class Ids {
  private Ids() {}

  public static ApplicationId newApplication(RandomGenerator random) {
    return ApplicationId.newBuilder().setHigh(random.nextLong()).setLow(random.nextLong()).build();
  }

  public static ShuffleKey shuffle(ApplicationId application, int shuffle, int incarnation) {
    return ShuffleKey.newBuilder()
        .setApplication(application)
        .setShuffle(shuffle)
        .setIncarnation(incarnation)
        .build();
  }

  public static SlotId slot(ShuffleKey shuffle, long number) {
    return SlotId.newBuilder().setShuffle(shuffle).setNumber(number).build();
  }

  /** 32 hexadecimal digits. */
  public static String text(ApplicationId application) {
    HexFormat hex = HexFormat.of();
    return hex.toHexDigits(application.getHigh()) + hex.toHexDigits(application.getLow());
  }

  /** {@code application/shuffle-incarnation}. */
  public static String text(ShuffleKey shuffle) {
    return text(shuffle.getApplication())
        + "/"
        + Integer.toUnsignedString(shuffle.getShuffle())
        + "-"
        + Integer.toUnsignedString(shuffle.getIncarnation());
  }

  /** {@code application/shuffle-incarnation/slot}. */
  public static String text(SlotId slot) {
    return text(slot.getShuffle()) + "/" + Long.toUnsignedString(slot.getNumber());
  }

  public static Optional<ApplicationId> parseApplication(String text) {
    if (!text.matches("[0-9a-f]{32}")) {
      return Optional.empty();
    }
    return Optional.of(
        ApplicationId.newBuilder()
            .setHigh(HexFormat.fromHexDigitsToLong(text, 0, 16))
            .setLow(HexFormat.fromHexDigitsToLong(text, 16, 32))
            .build());
  }
}
