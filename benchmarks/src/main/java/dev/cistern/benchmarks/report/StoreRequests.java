package dev.cistern.benchmarks.report;

/** Requests that a store has served. {@code all} includes the other two. */
public record StoreRequests(long puts, long gets, long all) {
  public static final StoreRequests NONE = new StoreRequests(0, 0, 0);

  public StoreRequests since(StoreRequests earlier) {
    return new StoreRequests(puts - earlier.puts, gets - earlier.gets, all - earlier.all);
  }
}
