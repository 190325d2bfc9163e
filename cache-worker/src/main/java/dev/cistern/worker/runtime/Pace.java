package dev.cistern.worker.runtime;

/** A moving average of the time that one MiB takes. Any thread may use it. */
public final class Pace {
  private static final double WEIGHT_OF_LATEST = 0.1;
  // A worker that is shunned for being slow may get no chance to show that it has recovered.
  private static final double IDLE_HALF_LIFE_NANOS = 30e9;
  private static final double MIB = 1 << 20;

  private final Context context;
  private double micros;
  private long updatedAt;

  public Pace(Context context) {
    this.context = context;
    updatedAt = context.now();
  }

  /** Less than one MiB counts as one, since its time is mostly latency. */
  public synchronized void record(long startedAt, long bytes) {
    double latest = (double) (context.now() - startedAt) / 1e3 / Math.max(1, (double) bytes / MIB);
    micros = faded() * (1 - WEIGHT_OF_LATEST) + latest * WEIGHT_OF_LATEST;
    updatedAt = context.now();
  }

  public synchronized long micros() {
    return Math.round(faded());
  }

  private double faded() {
    return micros
        * StrictMath.pow(0.5, (double) (context.now() - updatedAt) / IDLE_HALF_LIFE_NANOS);
  }
}
