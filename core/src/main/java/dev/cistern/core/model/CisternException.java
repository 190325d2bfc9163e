package dev.cistern.core.model;

import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.Failure;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** A failure whose code tells the caller what to do next. Never branch on the message. */
public class CisternException extends RuntimeException {
  private final ErrorCode code;

  public CisternException(ErrorCode code, String message) {
    this(code, message, null);
  }

  public CisternException(ErrorCode code, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.code = code;
  }

  /** Unwraps what a future threw. Anything without a code becomes {@code INTERNAL}. */
  public static CisternException of(Throwable error) {
    Throwable cause = error.getCause();
    if (cause != null
        && (error instanceof CompletionException || error instanceof ExecutionException)) {
      return of(cause);
    }
    return error instanceof CisternException typed
        ? typed
        : new CisternException(ErrorCode.INTERNAL, error.toString(), error);
  }

  public static CisternException of(Failure failure) {
    ErrorCode code = failure.getCode();
    return new CisternException(
        code == ErrorCode.UNRECOGNIZED ? ErrorCode.INTERNAL : code, failure.getMessage());
  }

  public ErrorCode code() {
    return code;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }

  public Failure toFailure() {
    return Failure.newBuilder().setCode(code).setMessage(getMessage()).build();
  }
}
