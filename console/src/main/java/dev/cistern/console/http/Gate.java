package dev.cistern.console.http;

import dev.cistern.console.http.Tokens.Right;
import io.javalin.http.Context;
import io.javalin.http.Cookie;
import io.javalin.http.ForbiddenResponse;
import io.javalin.http.Handler;
import io.javalin.http.HandlerType;
import io.javalin.http.Header;
import io.javalin.http.SameSite;
import io.javalin.http.UnauthorizedResponse;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Refuses every request without a token, except on the open paths. A browser trades the token in a
 * link for a cookie, which only ever reads, so another site cannot make it change anything.
 */
public record Gate(Tokens tokens) implements Handler {
  private static final String BEARER = "Bearer ";

  @Override
  public void handle(Context request) {
    if (HttpPort.OPEN_PATHS.contains(request.path())) {
      return;
    }
    boolean reads = request.method().equals(HandlerType.GET);
    // A host's cookies go to all its ports, so each coordinator has its own.
    String cookie = "cistern-" + request.port();
    String linked = request.queryParam("token");
    String header = request.header(Header.AUTHORIZATION);
    if (linked != null && reads && request.path().equals("/")) {
      if (require(request, linked) != Right.READ) {
        throw new ForbiddenResponse("A link takes a read-only token. Run: cistern token --link");
      }
      boolean secure = request.req().isSecure();
      request.cookie(new Cookie(cookie, linked, "/", -1, secure, true, null, SameSite.LAX));
      request.redirect("./");
      request.skipRemainingHandlers();
    } else if (header != null && header.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
      if (require(request, header.substring(BEARER.length()).strip()) != Right.ADMIN && !reads) {
        throw new ForbiddenResponse("This token only reads. Run: cistern token --admin");
      }
    } else {
      require(request, reads ? request.cookie(cookie) : null);
    }
  }

  private Right require(Context request, @Nullable String token) {
    Optional<Right> right = Optional.ofNullable(token).flatMap(tokens::check);
    if (right.isEmpty()) {
      request.header(Header.WWW_AUTHENTICATE, "Bearer");
      throw new UnauthorizedResponse(
          "The token is missing, wrong or expired. Run 'cistern token --link' for the web page,"
              + " or send what 'cistern token' prints as a bearer token.");
    }
    return right.get();
  }
}
