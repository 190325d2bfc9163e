package dev.cistern.console.metrics;

import dev.cistern.core.store.Content;
import dev.cistern.core.store.NoSuchObjectException;
import dev.cistern.core.store.Store;
import dev.cistern.core.store.StoredObject;
import io.prometheus.metrics.core.datapoints.Timer;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Times each operation on a store, with whatever retries and pages the adapter needs for it. */
final class MeteredStore implements Store {
  private static final String WRITE = "write";
  private static final String READ = "read";
  private static final String LIST = "list";
  private static final String DELETE = "delete";

  private final Store store;
  private final Histogram requests;
  private final Counter errors;

  private interface Request {
    void run() throws IOException;
  }

  MeteredStore(Store store, PrometheusRegistry registry) {
    this.store = store;
    requests =
        Meters.latency("cistern_store_request_duration", "Time of a store request.", "operation")
            .register(registry);
    errors =
        Counter.builder()
            .name("cistern_store_errors_total")
            .help("Store requests that failed after the adapter's own retries.")
            .labelNames("operation")
            .withoutExemplars()
            .register(registry);
    for (String operation : List.of(WRITE, READ, LIST, DELETE)) {
      requests.initLabelValues(operation);
      errors.initLabelValues(operation);
    }
  }

  @Override
  public void put(String key, Content content) throws IOException {
    measure(WRITE, () -> store.put(key, content));
  }

  @Override
  public void read(String key, long offset, ByteBuffer into) throws IOException {
    measure(READ, () -> store.read(key, offset, into));
  }

  @Override
  public List<StoredObject> list(String prefix) throws IOException {
    List<StoredObject> objects = new ArrayList<>();
    measure(LIST, () -> objects.addAll(store.list(prefix)));
    return objects;
  }

  @Override
  public void delete(Collection<String> keys) throws IOException {
    measure(DELETE, () -> store.delete(keys));
  }

  @Override
  public void deletePrefix(String prefix) throws IOException {
    measure(DELETE, () -> store.deletePrefix(prefix));
  }

  @Override
  public void check() throws IOException {
    store.check();
  }

  @Override
  public void close() throws IOException {
    store.close();
  }

  private void measure(String operation, Request request) throws IOException {
    try (Timer timer = requests.labelValues(operation).startTimer()) {
      request.run();
    } catch (NoSuchObjectException answered) {
      throw answered;
    } catch (IOException | RuntimeException e) {
      errors.labelValues(operation).inc();
      throw e;
    }
  }
}
