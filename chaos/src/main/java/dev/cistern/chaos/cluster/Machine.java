package dev.cistern.chaos.cluster;

import java.io.IOException;

/** Something that fails as a whole. Its {@code toString} is its name. */
public interface Machine {
  /** Starts or resumes it unless it runs, and returns once it answers. */
  void start() throws IOException;

  /** Sends SIGKILL. */
  void kill();

  /** Sends SIGTERM, and does not wait. */
  void terminate() throws IOException;

  /** Sends SIGSTOP. */
  void pause() throws IOException;

  void resume() throws IOException;
}
