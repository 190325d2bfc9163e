package dev.cistern.spark.driver;

import dev.cistern.client.Application;
import dev.cistern.client.ApplicationHandle;
import java.util.Optional;

/** Owns the application, and decides which new shuffles it takes. Thread-safe. */
interface Gate extends AutoCloseable {
  /** Empty if the shuffle is left to Spark. May block. */
  Optional<ApplicationHandle> admit(int shuffle);

  void release(int shuffle);

  @Override
  void close();

  /** Asks nobody, so trouble shows when the shuffle's tasks run. */
  record Always(Application application) implements Gate {
    @Override
    public Optional<ApplicationHandle> admit(int shuffle) {
      return Optional.of(application.handle());
    }

    @Override
    public void release(int shuffle) {
      application.release(shuffle);
    }

    @Override
    public void close() {
      application.close();
    }
  }
}
