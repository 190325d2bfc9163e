package dev.cistern.client.codec;

/** Compresses one range of bytes at a time. The caller keeps both lengths. Thread-safe. */
public interface Compressor {
  /** Copies. Encoders know that it cannot gain, and do not even try it. */
  Compressor NONE =
      new Compressor() {
        @Override
        public void compress(byte[] source, int offset, int length, ByteSink target) {
          target.write(source, offset, length);
        }

        @Override
        public void decompress(
            byte[] source, int offset, int length, int rawLength, ByteSink target) {
          MalformedPayloadException.check(length == rawLength, "compression is switched off");
          target.write(source, offset, length);
        }
      };

  /** Appends the compressed form, which may be longer than the source. */
  void compress(byte[] source, int offset, int length, ByteSink target);

  /**
   * Appends the original bytes.
   *
   * @throws MalformedPayloadException unless the source expands to exactly {@code rawLength} bytes
   */
  void decompress(byte[] source, int offset, int length, int rawLength, ByteSink target);
}
