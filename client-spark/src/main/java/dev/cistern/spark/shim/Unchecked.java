package dev.cistern.spark.shim;

/** Spark recognises some failures by types that Java counts as checked and Scala never declares. */
public final class Unchecked {
  private Unchecked() {}

  /** Throws the failure as it is. The return type only lets callers write {@code throw}. */
  @SuppressWarnings("unchecked")
  public static <T extends Throwable> RuntimeException raise(Throwable failure) throws T {
    throw (T) failure;
  }
}
