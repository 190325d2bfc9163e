package dev.cistern.client.codec;

/**
 * Concatenates records and compresses them, or stores them raw when that gains little. It keeps no
 * record boundaries. {@link OpaqueDecoder} reads the result; docs/row-encoding.md has the format.
 */
public final class OpaqueEncoder implements BlockEncoder {
  /** Below this, a call to the compressor costs more than it can save. */
  private static final int MIN_COMPRESSED_BYTES = 64;

  private static final int PREFETCHED_RECORDS = 128;

  private final Compressor compressor;
  private final Prefetcher prefetcher = new Prefetcher();
  private final Backoff compression = new Backoff(1, 64);
  private final ByteSink gathered = new ByteSink();

  public OpaqueEncoder(Compressor compressor) {
    this.compressor = compressor;
  }

  @Override
  public void encode(
      byte[] arena, int[] offsets, int[] lengths, int from, int to, ByteSink payload) {
    encodeTails(arena, offsets, lengths, from, to, 0, payload);
  }

  /** Like {@link #encode}, but leaves out the first {@code skip} bytes of every record. */
  public void encodeTails(
      byte[] arena, int[] offsets, int[] lengths, int from, int to, int skip, ByteSink payload) {
    int total = 0;
    for (int i = from; i < to; i++) {
      total = Math.addExact(total, lengths[i] - skip);
    }
    if (total < MIN_COMPRESSED_BYTES
        || compressor == Compressor.NONE
        || !compression.isDue(total)) {
      Varints.append(header(total, false), payload);
      gather(arena, offsets, lengths, from, to, skip, total, payload);
    } else if (to - from == 1) {
      // A lone record may be huge, and needs no gathering.
      compressOrCopy(arena, offsets[from] + skip, total, payload);
    } else {
      gathered.size(0);
      gather(arena, offsets, lengths, from, to, skip, total, gathered);
      compressOrCopy(gathered.bytes(), 0, total, payload);
    }
  }

  private void gather(
      byte[] arena,
      int[] offsets,
      int[] lengths,
      int from,
      int to,
      int skip,
      int total,
      ByteSink sink) {
    byte[] target = sink.room(total);
    int position = sink.size();
    for (int start = from; start < to; start += PREFETCHED_RECORDS) {
      int end = Math.min(to, start + PREFETCHED_RECORDS);
      prefetcher.load(arena, offsets, lengths, start, end);
      for (int i = start; i < end; i++) {
        int length = lengths[i] - skip;
        System.arraycopy(arena, offsets[i] + skip, target, position, length);
        position += length;
      }
    }
    sink.size(position);
  }

  private void compressOrCopy(byte[] source, int offset, int length, ByteSink payload) {
    int start = payload.size();
    Varints.append(header(length, true), payload);
    // Holds the place of the compressed length, which is smaller if it is kept.
    int lengthPosition = payload.size();
    Varints.append(length, payload);
    int body = payload.size();
    compressor.compress(source, offset, length, payload);
    boolean paid = Backoff.pays(payload.size() - lengthPosition, length);
    compression.report(length, paid);
    if (paid) {
      Varints.put(payload.size() - body, body - lengthPosition, payload.bytes(), lengthPosition);
    } else {
      payload.size(start);
      Varints.append(header(length, false), payload);
      payload.write(source, offset, length);
    }
  }

  /** How many bytes come before so many bytes of records, if they are stored raw. */
  public static int rawHeaderBytes(int rawLength) {
    return Varints.size(header(rawLength, false));
  }

  private static long header(int rawLength, boolean compressed) {
    return (long) rawLength << 1 | (compressed ? 1 : 0);
  }
}
