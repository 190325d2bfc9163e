package dev.cistern.core.store;

import java.io.IOException;

/** The store answered, and the object is not there. */
public final class NoSuchObjectException extends IOException {
  public NoSuchObjectException(String key) {
    super("The store has no object " + key);
  }
}
