package dev.cistern.storage.s3;

import dev.cistern.core.store.Content;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import software.amazon.awssdk.core.exception.NonRetryableException;
import software.amazon.awssdk.core.sync.RequestBody;

/**
 * The body of one PUT. Each try streams the content anew. A failure of the content ends the PUT,
 * where the SDK would take it for a network error and retry.
 */
final class Upload implements Closeable {
  /** The HTTP client asks for 4 KiB at a time, which would be a system call each on a file. */
  private static final int READ_AHEAD_BYTES = 128 << 10;

  private final Content content;
  private InputStream current = InputStream.nullInputStream();

  Upload(Content content) {
    this.content = content;
  }

  RequestBody body() {
    return RequestBody.fromContentProvider(
        this::restart, content.length(), "application/octet-stream");
  }

  @Override
  public void close() throws IOException {
    InputStream open = current;
    current = InputStream.nullInputStream();
    open.close();
  }

  private InputStream restart() {
    try {
      close();
      current = content.open();
    } catch (IOException e) {
      throw abort(e);
    }
    int bufferBytes = (int) Math.min(READ_AHEAD_BYTES, content.length() + 1);
    return new FilterInputStream(new BufferedInputStream(current, bufferBytes)) {
      @Override
      public int read(byte[] into, int offset, int wanted) {
        try {
          return in.read(into, offset, wanted);
        } catch (IOException e) {
          throw abort(e);
        }
      }

      @Override
      public void close() {
        // The upload closes each stream once, whether or not the SDK would.
      }
    };
  }

  private static NonRetryableException abort(IOException cause) {
    // The SDK retries whatever has an IOException among its causes.
    NonRetryableException abort = NonRetryableException.create("its content failed: " + cause);
    abort.addSuppressed(cause);
    return abort;
  }
}
