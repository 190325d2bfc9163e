package dev.cistern.core.rpc;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.ErrorCode;
import java.time.Duration;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One kind of call. Every call may safely be repeated.
 *
 * @param id its number on the wire, never reused
 * @param timeout how long a live server may take; a dead one is noticed sooner
 * @param owner the application that a request concerns, or null if only servers may call
 */
public record Rpc<Q extends MessageLite, R extends MessageLite>(
    int id,
    Lane lane,
    Duration timeout,
    Parser<Q> requests,
    Parser<R> responses,
    @Nullable Function<Q, ApplicationId> owner) {

  /** Each lane has its own connection, so that a push held back delays no read. */
  public enum Lane {
    CONTROL,
    PUSH,
    READ
  }

  public static <M> M parse(Parser<M> parser, byte[] bytes) {
    try {
      return parser.parseFrom(bytes);
    } catch (InvalidProtocolBufferException e) {
      throw new CisternException(ErrorCode.INVALID, "Malformed message: " + e.getMessage(), e);
    }
  }
}
