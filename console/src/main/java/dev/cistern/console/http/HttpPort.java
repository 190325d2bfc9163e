package dev.cistern.console.http;

import dev.cistern.core.model.CisternException;
import dev.cistern.core.settings.SettingException;
import io.javalin.Javalin;
import io.javalin.config.JavalinConfig;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.server.AbstractConnectionFactory;
import org.eclipse.jetty.server.ConnectionFactory;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A server's HTTP port, with health, readiness and metrics. Errors are JSON. */
public final class HttpPort implements AutoCloseable {
  static final Set<String> OPEN_PATHS = Set.of("/health", "/ready", "/metrics");

  private static final Logger LOG = LoggerFactory.getLogger(HttpPort.class);
  private static final int MOST_THREADS = 16;
  private static final int MOST_REQUEST_BYTES = 64 << 10;

  private final ServerSocketChannel socket;
  private final Optional<SSLContext> tls;
  private volatile @Nullable Javalin server;

  private HttpPort(ServerSocketChannel socket, Optional<SSLContext> tls) {
    this.socket = socket;
    this.tls = tls;
  }

  /** Takes the port. Requests wait in its queue until {@link #serve}. */
  public static HttpPort bind(InetSocketAddress address, Optional<SSLContext> tls)
      throws IOException {
    ServerSocketChannel socket = ServerSocketChannel.open();
    try {
      socket.socket().bind(address);
      return new HttpPort(socket, tls);
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }

  public void serve(
      PrometheusRegistry metrics, BooleanSupplier ready, Consumer<RoutesConfig> moreRoutes) {
    server =
        Javalin.start(
            config -> {
              configure(config);
              config.jetty.addConnector(this::connector);
              route(config.routes, metrics, ready);
              moreRoutes.accept(config.routes);
            });
    LOG.info("Serving {} on port {}", tls.isPresent() ? "HTTPS" : "HTTP", port());
  }

  public int port() {
    return socket.socket().getLocalPort();
  }

  @Override
  public void close() throws IOException {
    try (socket) {
      Optional.ofNullable(server).ifPresent(Javalin::stop);
    }
  }

  private static void configure(JavalinConfig config) {
    config.startup.showJavalinBanner = false;
    config.startup.showOldJavalinVersionWarning = false;
    config.startup.startupWatcherEnabled = false;
    config.http.maxRequestSize = MOST_REQUEST_BYTES;
    config.http.prefer405over404 = true;
    QueuedThreadPool threads = new QueuedThreadPool(MOST_THREADS, 2);
    threads.setName("cistern-http");
    config.jetty.threadPool = threads;
  }

  private ServerConnector connector(Server jetty, HttpConfiguration http) {
    SslContextFactory.Server secure = null;
    if (tls.isPresent()) {
      secure = new SslContextFactory.Server();
      secure.setSslContext(tls.get());
      // Clients check the name. Probes and scrapers come by an address that no certificate has.
      http.addCustomizer(new SecureRequestCustomizer(false));
    }
    ConnectionFactory[] protocols =
        AbstractConnectionFactory.getFactories(secure, new HttpConnectionFactory(http));
    ServerConnector connector = new ServerConnector(jetty, 1, 1, protocols);
    try {
      connector.open(socket);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return connector;
  }

  private static void route(
      RoutesConfig routes, PrometheusRegistry metrics, BooleanSupplier ready) {
    routes.before(
        request ->
            request
                .header("Cache-Control", "no-store")
                .header("X-Content-Type-Options", "nosniff")
                .header("Referrer-Policy", "no-referrer")
                .header(
                    "Content-Security-Policy",
                    "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'"));
    routes.get("/health", request -> request.result("alive\n"));
    routes.get(
        "/ready",
        request -> {
          boolean yes = ready.getAsBoolean();
          request.status(yes ? HttpStatus.OK : HttpStatus.SERVICE_UNAVAILABLE);
          request.result(yes ? "ready\n" : "not ready\n");
        });
    PrometheusTextFormatWriter text = PrometheusTextFormatWriter.create();
    routes.get(
        "/metrics",
        request ->
            text.write(
                request.contentType(text.getContentType()).outputStream(), metrics.scrape()));
    routes.exception(
        HttpResponseException.class,
        (error, request) -> fail(request, error.getStatus(), String.valueOf(error.getMessage())));
    routes.exception(
        SettingException.class,
        (error, request) ->
            fail(request, HttpStatus.BAD_REQUEST.getCode(), String.valueOf(error.getMessage())));
    routes.exception(
        Exception.class, (error, request) -> fail(request, CisternException.of(error)));
  }

  private static void fail(Context request, CisternException failure) {
    HttpStatus status =
        switch (failure.code()) {
          case INVALID -> HttpStatus.BAD_REQUEST;
          case NOT_LEADER, UNREACHABLE -> HttpStatus.SERVICE_UNAVAILABLE;
          default -> HttpStatus.INTERNAL_SERVER_ERROR;
        };
    if (status == HttpStatus.INTERNAL_SERVER_ERROR) {
      LOG.error("A request for {} failed", request.path(), failure);
    }
    fail(request, status.getCode(), failure.getMessage());
  }

  private static void fail(Context request, int status, String message) {
    request.status(status).json(Map.of("error", message));
  }
}
