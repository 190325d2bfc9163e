package dev.cistern.flink.records;

import dev.cistern.client.codec.Backoff;
import dev.cistern.client.codec.BlockEncoder;
import dev.cistern.client.codec.ByteSink;
import dev.cistern.client.codec.Compressor;
import dev.cistern.client.codec.OpaqueEncoder;

/** Writes each run of records as one part, so that a reader need not search them for events. */
public final class PartEncoder implements BlockEncoder {
  private static final int MIN_PACKED_RECORDS = 4;

  private final Packer packer = new Packer();
  private final Backoff packing = new Backoff(4, 128);
  private final OpaqueEncoder opaque;
  private final Runnable onBlock;

  public PartEncoder(Compressor compressor, Runnable onBlock) {
    this.opaque = new OpaqueEncoder(compressor);
    this.onBlock = onBlock;
  }

  @Override
  public void encode(
      byte[] arena, int[] offsets, int[] lengths, int from, int to, ByteSink payload) {
    int start = from;
    while (start < to) {
      int end = start;
      while (end < to && arena[offsets[end]] >= 0) {
        end++;
      }
      if (end > start) {
        encodeRecords(arena, offsets, lengths, start, end, payload);
      } else {
        payload.write(arena[offsets[end++]]);
        opaque.encodeTails(arena, offsets, lengths, start, end, 1, payload);
      }
      start = end;
    }
    onBlock.run();
  }

  private void encodeRecords(
      byte[] arena, int[] offsets, int[] lengths, int from, int to, ByteSink payload) {
    int length = lengths[from];
    int end = from;
    while (end < to && lengths[end] == length) {
      end++;
    }
    int rest = from;
    // A task's last rows are followed by a watermark, which has another length.
    if (end - from >= MIN_PACKED_RECORDS && to - end <= 1 && Words.fit(length)) {
      int bytes = (end - from) * length;
      if (packing.isDue(bytes)) {
        boolean packed = packer.pack(arena, offsets, from, end, length, payload);
        packing.report(bytes, packed);
        rest = packed ? end : from;
      }
    }
    if (rest < to) {
      payload.write(Part.RECORDS.tag);
      opaque.encode(arena, offsets, lengths, rest, to, payload);
    }
  }
}
