package dev.cistern.console.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.console.view.ApplicationView;
import dev.cistern.console.view.ClusterView;
import dev.cistern.console.view.History;
import dev.cistern.console.view.ShuffleView;
import dev.cistern.console.view.Survey;
import dev.cistern.console.view.TenantView;
import dev.cistern.console.view.WorkerView;
import io.javalin.Javalin;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.parser.OpenAPIV3Parser;
import io.swagger.v3.parser.core.models.SwaggerParseResult;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class OpenApiTest {
  private static SwaggerParseResult description;

  @BeforeAll
  static void parse() throws IOException {
    Path file = Path.of("src/main/resources/dev/cistern/console/openapi.yaml");
    description = new OpenAPIV3Parser().readContents(Files.readString(file));
  }

  @Test
  void isValid() {
    assertThat(description.getMessages()).isEmpty();
  }

  @Test
  void describesExactlyTheRoutes() {
    Javalin server =
        Javalin.create(
            config -> {
              new Api(new Survey(null, null), new History()).route(config.routes);
              Assets.route(config.routes);
            });
    List<String> described = new ArrayList<>();
    description
        .getOpenAPI()
        .getPaths()
        .forEach(
            (path, item) ->
                item.readOperationsMap()
                    .keySet()
                    .forEach(method -> described.add(method + " /api/v1" + path)));

    assertThat(
            server.unsafe.internalRouter.allHttpHandlers().stream()
                .map(route -> route.endpoint.method.name() + " " + route.endpoint.path)
                .filter(route -> route.contains("/api/")))
        .containsExactlyInAnyOrderElementsOf(described);
  }

  @Test
  void describesExactlyTheFields() {
    Map.of(
            "Cluster", ClusterView.class,
            "Worker", WorkerView.class,
            "Workers", Page.class,
            "Disk", WorkerView.Disk.class,
            "Standing", WorkerView.Standing.class,
            "Application", ApplicationView.class,
            "Shuffle", ShuffleView.class,
            "Tenant", TenantView.class,
            "Sample", History.Sample.class)
        .forEach(
            (name, type) -> {
              Schema<?> schema = description.getOpenAPI().getComponents().getSchemas().get(name);
              assertThat(Stream.of(type.getRecordComponents()).map(RecordComponent::getName))
                  .containsExactlyElementsOf(schema.getProperties().keySet());
            });
  }
}
