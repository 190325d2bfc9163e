package dev.cistern.storage.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;

/** Stands in front of MinIO on loopback, records requests, and spoils those that a test names. */
final class FaultyProxy implements AutoCloseable {
  record Request(String method, URI uri, Headers headers, HttpRequest.BodyPublisher body) {
    String header(String name) {
      return headers.getFirst(name);
    }
  }

  interface Fault {
    void answer(HttpExchange exchange, Request request) throws IOException;
  }

  private static final Set<String> HOP_HEADERS =
      Set.of("host", "connection", "content-length", "expect", "upgrade", "transfer-encoding");

  final List<Request> requests = new CopyOnWriteArrayList<>();
  private final Queue<Fault> faults = new ConcurrentLinkedQueue<>();
  private final HttpServer server;
  private final HttpClient minio;

  FaultyProxy(URI target) throws IOException {
    // Treating MinIO as a proxy keeps the Host header, which is signed.
    minio =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(ProxySelector.of(new InetSocketAddress(target.getHost(), target.getPort())))
            .build();
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::handle);
    server.start();
  }

  String endpoint() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** Forgets earlier requests, and has each of the next ones meet one of these. */
  void next(Fault... coming) {
    requests.clear();
    faults.addAll(List.of(coming));
  }

  static Fault xml(int status, String body) {
    return (exchange, request) -> {
      byte[] bytes = body.getBytes(UTF_8);
      exchange.sendResponseHeaders(status, bytes.length);
      exchange.getResponseBody().write(bytes);
    };
  }

  static Fault error(int status, String code) {
    return xml(status, "<Error><Code>" + code + "</Code><Message>" + code + "</Message></Error>");
  }

  Fault pass() {
    return breakAfter(Integer.MAX_VALUE);
  }

  /** MinIO's answer, with the connection dropped after so many bytes of its body. */
  Fault breakAfter(int bytes) {
    return (exchange, request) -> {
      HttpResponse<byte[]> response = forward(request);
      response
          .headers()
          .map()
          .forEach(
              (name, values) -> {
                if (!isHop(name)) {
                  exchange.getResponseHeaders().put(name, values);
                }
              });
      byte[] body = response.body();
      exchange.sendResponseHeaders(response.statusCode(), body.length == 0 ? -1 : body.length);
      if (body.length > 0) {
        exchange.getResponseBody().write(body, 0, Math.min(bytes, body.length));
        exchange.getResponseBody().flush();
      }
      if (bytes < body.length) {
        throw new IOException("The server drops the connection of a handler that throws");
      }
    };
  }

  HttpResponse<byte[]> forward(Request request) throws IOException {
    HttpRequest.Builder copy =
        HttpRequest.newBuilder(URI.create(endpoint() + request.uri()))
            .method(request.method(), request.body());
    request.headers().keySet().stream()
        .filter(name -> !isHop(name))
        .forEach(name -> copy.header(name, request.header(name)));
    try {
      return minio.send(copy.build(), HttpResponse.BodyHandlers.ofByteArray());
    } catch (InterruptedException e) {
      throw new IOException(e);
    }
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void handle(HttpExchange exchange) throws IOException {
    Request request =
        new Request(
            exchange.getRequestMethod(),
            exchange.getRequestURI(),
            exchange.getRequestHeaders(),
            HttpRequest.BodyPublishers.ofByteArray(exchange.getRequestBody().readAllBytes()));
    requests.add(request);
    Fault fault = faults.poll();
    (fault == null ? pass() : fault).answer(exchange, request);
    exchange.close();
  }

  private static boolean isHop(String header) {
    return HOP_HEADERS.contains(header.toLowerCase(Locale.ROOT));
  }
}
