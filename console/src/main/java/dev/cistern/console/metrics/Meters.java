package dev.cistern.console.metrics;

import com.google.protobuf.MessageLite;
import dev.cistern.console.view.WorkerView;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.rpc.Instruments;
import dev.cistern.core.rpc.Rpc;
import dev.cistern.core.store.Store;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.instrumentation.jvm.JvmMetrics;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.Unit;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What every server measures: its calls, its store requests and its JVM. */
public final class Meters implements Instruments {
  private static final String OTHER = "other";

  private final PrometheusRegistry registry = new PrometheusRegistry();
  private final Map<Rpc<?, ?>, String> names;
  private final Histogram calls;
  private final Counter failures;
  private final Consumer<MessageLite> onSuccess;

  /**
   * Starts every series at zero, so that its first rise shows.
   *
   * @param names the calls that get a label of their own
   * @param onSuccess hears of each request that was carried out
   */
  Meters(Map<Rpc<?, ?>, String> names, Consumer<MessageLite> onSuccess) {
    this.names = names;
    this.onSuccess = onSuccess;
    calls = latency("cistern_call_duration", "Time to answer a call.", "call").register(registry);
    failures =
        Counter.builder()
            .name("cistern_call_failures_total")
            .help("Calls answered with an error.")
            .labelNames("call", "code")
            .withoutExemplars()
            .register(registry);
    names.values().forEach(calls::initLabelValues);
    names.values().forEach(name -> failures.initLabelValues(name, "internal"));
    JvmMetrics.builder().register(registry);
  }

  static Histogram.Builder latency(String name, String help, String label) {
    return Histogram.builder()
        .name(name + "_seconds")
        .unit(Unit.SECONDS)
        .help(help)
        .labelNames(label)
        .classicOnly()
        .classicUpperBounds(.0005, .001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 10, 30)
        .withoutExemplars();
  }

  /** Adds values that are read at each scrape. */
  public void add(MultiCollector readings) {
    registry.register(readings);
  }

  public PrometheusRegistry registry() {
    return registry;
  }

  @Override
  public Store watch(Store store) {
    return new MeteredStore(store, registry);
  }

  @Override
  public <T> CompletableFuture<T> watch(
      Rpc<?, ?> rpc, MessageLite request, Supplier<CompletableFuture<T>> handler) {
    String name = names.getOrDefault(rpc, OTHER);
    long start = System.nanoTime();
    CompletableFuture<T> answer;
    try {
      answer = handler.get();
    } catch (RuntimeException e) {
      answer = CompletableFuture.failedFuture(e);
    }
    answer.whenComplete((response, error) -> count(name, request, start, error));
    return answer;
  }

  private void count(String name, MessageLite request, long start, @Nullable Throwable error) {
    calls.labelValues(name).observe(Unit.nanosToSeconds(System.nanoTime() - start));
    if (error != null) {
      failures.labelValues(name, WorkerView.word(CisternException.of(error).code())).inc();
    } else {
      onSuccess.accept(request);
    }
  }
}
