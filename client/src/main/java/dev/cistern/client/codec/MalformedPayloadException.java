package dev.cistern.client.codec;

import org.jspecify.annotations.Nullable;

/** A payload is not one that the decoder's counterpart, with the same settings, could write. */
public final class MalformedPayloadException extends RuntimeException {
  public MalformedPayloadException(String problem, @Nullable Throwable cause) {
    super("Malformed block payload: " + problem, cause);
  }

  public static void check(boolean wellFormed, String problem) {
    if (!wellFormed) {
      throw new MalformedPayloadException(problem, null);
    }
  }
}
