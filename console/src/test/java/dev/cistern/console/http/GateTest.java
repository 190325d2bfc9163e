package dev.cistern.console.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.console.http.Tokens.Right;
import dev.cistern.core.transport.Credential;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class GateTest {
  private static final Duration HOUR = Duration.ofHours(1);
  private static final Tokens TOKENS = new Tokens(Credential.server("s"), InstantSource.system());
  private static final String READ = TOKENS.issue(Right.READ, HOUR);
  private static final String ADMIN = TOKENS.issue(Right.ADMIN, HOUR);
  private static final HttpClient CLIENT = HttpClient.newHttpClient();

  private static HttpPort port;

  @BeforeAll
  static void open() throws IOException {
    port =
        HttpPort.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), Optional.empty());
    port.serve(
        new PrometheusRegistry(),
        () -> false,
        routes -> {
          routes.before(new Gate(TOKENS));
          routes.post("/change", request -> request.result("changed"));
          Assets.route(routes);
        });
  }

  @AfterAll
  static void close() throws IOException {
    port.close();
  }

  @Test
  void onlyProbesAndMetricsAreOpen() throws Exception {
    assertThat(send("GET", "/health").statusCode()).isEqualTo(200);
    assertThat(send("GET", "/metrics").statusCode()).isEqualTo(200);
    assertThat(send("GET", "/ready").statusCode()).isEqualTo(503);
    for (String path : List.of("/", "/page.js", "/api/v1/openapi.yaml", "/unknown")) {
      assertThat(send("GET", path).body()).as(path).contains("\"error\"", "cistern token");
    }
  }

  @Test
  void onlyAnAdminTokenChangesAnything() throws Exception {
    assertThat(withBearer("GET", "/", READ)).isEqualTo(200);
    assertThat(withBearer("POST", "/change", READ)).isEqualTo(403);
    assertThat(withBearer("POST", "/change", ADMIN)).isEqualTo(200);
    assertThat(withBearer("GET", "/unknown", ADMIN)).isEqualTo(404);
  }

  @Test
  void expiredForeignAndAlteredTokensAreRefused() throws Exception {
    Tokens foreign = new Tokens(Credential.server("other"), InstantSource.system());
    for (String token :
        List.of(
            "s",
            TOKENS.issue(Right.ADMIN, HOUR.negated()),
            foreign.issue(Right.ADMIN, HOUR),
            READ.replace("read.", "admin."),
            READ.replace("read.", "read.9"))) {
      assertThat(withBearer("GET", "/", token)).as(token).isEqualTo(401);
    }
  }

  @Test
  void aLinkBecomesACookieThatOnlyReads() throws Exception {
    HttpResponse<String> visit = send("GET", "/?token=" + READ);
    assertThat(visit.statusCode()).isEqualTo(302);
    String set = visit.headers().firstValue("Set-Cookie").orElseThrow();
    assertThat(set).contains("HttpOnly", "SameSite=Lax");
    String cookie = set.substring(0, set.indexOf(';'));

    HttpResponse<String> page = send("GET", "/", "Cookie", cookie);
    assertThat(page.body()).contains("<title>Cistern");
    assertThat(page.headers().allValues("Content-Security-Policy").get(0))
        .startsWith("default-src 'self'");
    assertThat(send("POST", "/change", "Cookie", cookie.replace(READ, ADMIN)).statusCode())
        .isEqualTo(401);
    assertThat(send("GET", "/?token=" + ADMIN).statusCode()).isEqualTo(403);
  }

  private static int withBearer(String method, String path, String token) throws Exception {
    return send(method, path, "Authorization", "Bearer " + token).statusCode();
  }

  private static HttpResponse<String> send(String method, String path, String... header)
      throws Exception {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port.port() + path))
            .method(method, BodyPublishers.noBody());
    if (header.length > 0) {
      request.headers(header);
    }
    return CLIENT.send(request.build(), BodyHandlers.ofString());
  }
}
