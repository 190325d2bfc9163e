package dev.cistern.worker.disk;

import dev.cistern.core.model.Ids;
import dev.cistern.core.model.Ranges;
import dev.cistern.core.segment.StoreLayout;
import dev.cistern.core.wire.Interval;
import dev.cistern.core.wire.ShuffleKey;
import dev.cistern.core.wire.SlotId;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * {@code application_shuffle-incarnation_slot_first-last.serial.segment}. Files lie flat, since
 * folders would have to be made and removed around each shuffle.
 *
 * @param serial tells a file from an earlier copy that is still being deleted
 */
public record FileName(SlotId slot, Interval interval, long serial) {
  private static final Pattern FORM =
      Pattern.compile("([0-9a-f]{32})_(\\d+)-(\\d+)_(\\d+)_([\\d-]+)\\.(\\d+)\\.segment");

  public static Optional<FileName> parse(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    try {
      ShuffleKey shuffle =
          Ids.shuffle(
              Ids.parseApplication(parts.group(1)).orElseThrow(),
              Integer.parseUnsignedInt(parts.group(2)),
              Integer.parseUnsignedInt(parts.group(3)));
      SlotId slot = Ids.slot(shuffle, Long.parseUnsignedLong(parts.group(4)));
      long serial = Long.parseLong(parts.group(6));
      return StoreLayout.parseName(parts.group(5))
          .map(interval -> new FileName(slot, interval, serial))
          .filter(name -> name.toString().equals(text));
    } catch (NumberFormatException e) {
      return Optional.empty();
    }
  }

  @Override
  public String toString() {
    return Ids.text(slot).replace('/', '_')
        + "_"
        + Ranges.text(interval)
        + "."
        + serial
        + ".segment";
  }
}
