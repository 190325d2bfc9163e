package dev.cistern.core.store;

import java.io.IOException;
import java.io.InputStream;

/** The bytes of an object to be written. */
public interface Content {
  long length();

  /** A new stream from the first byte; a store calls this once per try and closes the stream. */
  InputStream open() throws IOException;
}
