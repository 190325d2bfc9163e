package dev.cistern.core.rpc;

import com.google.protobuf.MessageLite;

/** A response on its way out. Whoever takes it owns the body. */
public record Answer<R extends MessageLite>(R message, Body body) {
  public static <R extends MessageLite> Answer<R> of(R message) {
    return new Answer<>(message, new Body());
  }
}
