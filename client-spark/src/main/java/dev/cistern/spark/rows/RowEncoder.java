package dev.cistern.spark.rows;

import static dev.cistern.spark.rows.RowFormat.TILE_ROWS;

import dev.cistern.client.codec.Backoff;
import dev.cistern.client.codec.BlockEncoder;
import dev.cistern.client.codec.ByteSink;
import dev.cistern.client.codec.Compressor;
import dev.cistern.client.codec.OpaqueEncoder;
import dev.cistern.client.codec.Varints;
import java.util.Objects;

/**
 * Encodes records that are the bytes of {@code UnsafeRow}s. Their fixed words are packed by column,
 * and only their tails are compressed. Rows for which that does not pay are kept whole: they have
 * no columns and are all tail. Any bytes come back unchanged, valid rows or not.
 */
public final class RowEncoder implements BlockEncoder {
  /** A compressor finds too little in a smaller block to beat packing. */
  private static final int MIN_CONTEST_BYTES = 4096;

  /** Above this, a block is a few huge values, which the decoder should not have to copy. */
  private static final int MAX_PACKED_TAIL_BYTES = 1 << 20;

  /** From here on, padding the header is worth it: raw rows that are aligned are read in place. */
  private static final int MIN_ALIGNED_BYTES = 512;

  private final int columns;
  private final boolean compresses;
  private final TileWriter tiles;
  private final OpaqueEncoder tails;
  private final OpaqueEncoder wholeRows;
  private final Backoff packing = new Backoff(4, 128);
  private final Backoff contests = new Backoff(256, 1024);

  public RowEncoder(int numFields, Compressor compressor) {
    columns = RowFormat.fixedWords(numFields);
    compresses = compressor != Compressor.NONE;
    tiles = new TileWriter(columns);
    tails = new OpaqueEncoder(compressor);
    wholeRows = new OpaqueEncoder(compressor);
  }

  @Override
  public void encode(
      byte[] arena, int[] offsets, int[] lengths, int from, int to, ByteSink payload) {
    int total = 0;
    int shortest = Integer.MAX_VALUE;
    for (int i = from; i < to; i++) {
      Objects.checkFromIndexSize(offsets[i], lengths[i], arena.length);
      total = Math.addExact(total, lengths[i]);
      shortest = Math.min(shortest, lengths[i]);
    }
    long fixedBytes = (long) (to - from) * columns * Long.BYTES;
    if (columns == 0
        || shortest / Long.BYTES < columns
        || total - fixedBytes > MAX_PACKED_TAIL_BYTES
        || !packing.isDue(total)) {
      write(arena, offsets, lengths, from, to, 0, total, payload);
      return;
    }
    int start = payload.size();
    int tileBytes =
        write(arena, offsets, lengths, from, to, columns, total - (int) fixedBytes, payload);
    boolean paid = Backoff.pays(tileBytes, fixedBytes);
    if (compresses && total >= MIN_CONTEST_BYTES && contests.isDue(total)) {
      // Groups of fields that repeat together, as after a join, suit a compressor better.
      int middle = payload.size();
      write(arena, offsets, lengths, from, to, 0, total, payload);
      int wholeBytes = payload.size() - middle;
      boolean wholeWins = Backoff.pays(wholeBytes, middle - start);
      contests.report(total, wholeWins);
      payload.size(wholeWins ? start : middle);
      if (wholeWins) {
        payload.write(payload.bytes(), middle, wholeBytes);
        paid = false;
      }
    }
    packing.report(total, paid);
  }

  /** Writes a block with all the columns or none, and returns the size of its tiles. */
  private int write(
      byte[] arena,
      int[] offsets,
      int[] lengths,
      int from,
      int to,
      int packed,
      int tailBytes,
      ByteSink payload) {
    boolean hasTails = tailBytes > 0;
    int flags = (packed > 0 ? RowFormat.HAS_COLUMNS : 0) | (hasTails ? RowFormat.HAS_TAILS : 0);
    long header = (long) (to - from) << RowFormat.COUNT_SHIFT | flags;
    int headerBytes = Varints.size(header);
    if (packed == 0 && tailBytes >= MIN_ALIGNED_BYTES) {
      headerBytes = Math.max(headerBytes, Long.BYTES - OpaqueEncoder.rawHeaderBytes(tailBytes));
    }
    payload.size(Varints.put(header, headerBytes, payload.room(headerBytes), payload.size()));
    if (hasTails) {
      OpaqueEncoder encoder = packed > 0 ? tails : wholeRows;
      encoder.encodeTails(arena, offsets, lengths, from, to, packed * Long.BYTES, payload);
    }
    int start = payload.size();
    for (int row = from; row < to; row += TILE_ROWS) {
      int count = Math.min(TILE_ROWS, to - row);
      tiles.write(arena, offsets, lengths, row, count, packed, hasTails, payload);
    }
    return payload.size() - start;
  }
}
