package dev.cistern.spark.records;

import dev.cistern.client.codec.BlockEncoder;
import dev.cistern.client.codec.ByteSink;
import dev.cistern.client.codec.MalformedPayloadException;
import dev.cistern.client.write.AttemptWriter;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;
import javax.crypto.spec.IvParameterSpec;
import scala.Product2;

/**
 * Encrypts another format's payloads as Spark does its files: a random IV, then AES in counter
 * mode. Spark's own streams would set up a cipher and native buffers for every block.
 */
final class EncryptedRecords implements RecordFormat {
  private static final int IV_BYTES = 16;

  private final RecordFormat plain;
  private final SecretKey key;
  private final SecureRandom random;
  private final Cipher cipher;
  private final ByteSink clear = new ByteSink();

  EncryptedRecords(RecordFormat plain, SecretKey key, SecureRandom random) {
    this.plain = plain;
    this.key = key;
    this.random = random;
    try {
      cipher = Cipher.getInstance("AES/CTR/NoPadding");
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("spark.io.encryption.enabled needs AES in this JVM", e);
    }
  }

  @Override
  public boolean needsGrouping() {
    return plain.needsGrouping();
  }

  @Override
  public Sink sink(AttemptWriter writer) {
    return plain.sink(writer);
  }

  @Override
  public BlockEncoder encoder() {
    BlockEncoder encoder = plain.encoder();
    byte[] iv = new byte[IV_BYTES];
    return (arena, offsets, lengths, from, to, payload) -> {
      clear.size(0);
      encoder.encode(arena, offsets, lengths, from, to, clear);
      random.nextBytes(iv);
      payload.write(iv, 0, IV_BYTES);
      apply(Cipher.ENCRYPT_MODE, new IvParameterSpec(iv), clear.bytes(), 0, clear.size(), payload);
    };
  }

  @Override
  public Source source() {
    Source source = plain.source();
    return new Source() {
      @Override
      public void reset(byte[] payload, int offset, int length) {
        MalformedPayloadException.check(length > IV_BYTES, "it is not encrypted");
        var iv = new IvParameterSpec(payload, offset, IV_BYTES);
        clear.size(0);
        apply(Cipher.DECRYPT_MODE, iv, payload, offset + IV_BYTES, length - IV_BYTES, clear);
        source.reset(clear.bytes(), 0, clear.size());
      }

      @Override
      public boolean hasNext() {
        return source.hasNext();
      }

      @Override
      public Product2<Object, Object> next() {
        return source.next();
      }
    };
  }

  private void apply(
      int mode, IvParameterSpec iv, byte[] source, int offset, int length, ByteSink target) {
    int start = target.size();
    try {
      cipher.init(mode, key, iv, random);
      target.size(start + cipher.doFinal(source, offset, length, target.room(length), start));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Cannot use the key of spark.io.encryption.enabled", e);
    }
  }
}
