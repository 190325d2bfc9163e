package dev.cistern.console.http;

import io.javalin.config.RoutesConfig;
import java.util.Objects;

/** The files of the web page, and the API's description. */
public final class Assets {
  private static final String SCRIPT = "text/javascript";

  private Assets() {}

  public static void route(RoutesConfig routes) {
    serve(routes, "/", "page/index.html", "text/html");
    serve(routes, "/page.css", "page/page.css", "text/css");
    serve(routes, "/page.js", "page/page.js", SCRIPT);
    serve(routes, "/widgets.js", "page/widgets.js", SCRIPT);
    serve(routes, "/api/v1/openapi.yaml", "openapi.yaml", "text/plain");
  }

  private static void serve(RoutesConfig routes, String path, String resource, String type) {
    String name = "/dev/cistern/console/" + resource;
    routes.get(
        path,
        request ->
            request
                .contentType(type + "; charset=utf-8")
                .result(Objects.requireNonNull(Assets.class.getResourceAsStream(name), name)));
  }
}
