package dev.cistern.console.http;

import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.MessageLite;
import dev.cistern.console.view.ApplicationView;
import dev.cistern.console.view.History;
import dev.cistern.console.view.ShuffleView;
import dev.cistern.console.view.Survey;
import dev.cistern.console.view.WorkerView;
import dev.cistern.core.model.Addresses;
import dev.cistern.core.model.Ids;
import dev.cistern.core.rpc.AdminRpcs;
import dev.cistern.core.rpc.Rpc;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.ClusterStatus;
import dev.cistern.core.wire.Scope;
import dev.cistern.core.wire.SettingValue;
import dev.cistern.core.wire.SettingValues;
import dev.cistern.core.wire.TagChange;
import dev.cistern.core.wire.WorkerStatus;
import io.javalin.config.RoutesConfig;
import io.javalin.http.BadRequestResponse;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import io.javalin.http.NotFoundResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** The REST API that {@code openapi.yaml} describes. It asks the leader, wherever that is. */
public final class Api {
  private static final String V1 = "/api/v1";

  private final Survey survey;
  private final History history;

  private record Leader(String address, long epoch) {}

  private record Tag(String tag, List<String> workers) {}

  private record Setting(String key, String value, String level) {}

  public Api(Survey survey, History history) {
    this.survey = survey;
    this.history = history;
  }

  public void route(RoutesConfig routes) {
    get(routes, "/cluster", request -> survey.overview().join().cluster());
    get(routes, "/leader", request -> leader());
    get(routes, "/history", request -> Map.of("samples", history.samples()));
    list(routes, "/workers", request -> survey.overview().join().workers());
    get(routes, "/workers/{address}", request -> worker(address(request)));
    list(routes, "/applications", request -> survey.applications().join());
    get(routes, "/applications/{id}", this::application);
    list(routes, "/applications/{id}/shuffles", request -> shufflesOf(application(request)));
    list(routes, "/shuffles", request -> survey.shuffles().join());
    list(routes, "/tenants", request -> survey.tenants().join());
    list(routes, "/tags", request -> tags());
    list(routes, "/settings", this::settings);

    Map.of("drain", AdminRpcs.DRAIN, "exclude", AdminRpcs.EXCLUDE, "include", AdminRpcs.INCLUDE)
        .forEach(
            (action, rpc) ->
                routes.post(
                    V1 + "/workers/{address}/" + action,
                    request -> changed(request, rpc, address(request))));
    String tag = V1 + "/workers/{address}/tags/{tag}";
    routes.put(
        tag,
        request ->
            changed(
                request, AdminRpcs.TAG, tagsOf(request).addAdd(request.pathParam("tag")).build()));
    routes.delete(
        tag,
        request ->
            changed(
                request,
                AdminRpcs.TAG,
                tagsOf(request).addRemove(request.pathParam("tag")).build()));
    routes.delete(V1 + "/applications/{id}", this::release);
    routes.put(V1 + "/settings/{key}", request -> configure(request, value(request)));
    routes.delete(V1 + "/settings/{key}", request -> configure(request, ""));
  }

  private static void get(RoutesConfig routes, String path, Function<Context, Object> answer) {
    routes.get(V1 + path, request -> request.json(answer.apply(request)));
  }

  private static <T> void list(RoutesConfig routes, String path, Function<Context, List<T>> all) {
    get(routes, path, request -> Page.of(request, () -> all.apply(request)));
  }

  private Leader leader() {
    ClusterStatus status = survey.status().join();
    return new Leader(Addresses.text(status.getLeader()), status.getEpoch());
  }

  private WorkerView worker(Address address) {
    return survey
        .worker(address)
        .join()
        .orElseThrow(() -> new NotFoundResponse("No worker is " + Addresses.text(address)));
  }

  private ApplicationView application(Context request) {
    String id = request.pathParam("id");
    return survey.applications().join().stream()
        .filter(application -> application.id().equals(id))
        .findAny()
        .orElseThrow(() -> new NotFoundResponse("No running application has the id " + id));
  }

  private List<ShuffleView> shufflesOf(ApplicationView application) {
    return survey.shuffles().join().stream()
        .filter(shuffle -> shuffle.application().equals(application.id()))
        .toList();
  }

  private List<Tag> tags() {
    Map<String, Tag> tags = new TreeMap<>();
    for (WorkerStatus worker : survey.status().join().getWorkerStatusesList()) {
      for (String name : worker.getTagsList()) {
        Tag tag = tags.computeIfAbsent(name, unused -> new Tag(name, new ArrayList<>()));
        tag.workers().add(Addresses.text(worker.getAddress()));
      }
    }
    return List.copyOf(tags.values());
  }

  private List<Setting> settings(Context request) {
    return call(AdminRpcs.SETTINGS, scope(request)).getSettingsList().stream()
        .map(
            setting -> new Setting(setting.getKey(), setting.getValue(), setting.getLevel().name()))
        .toList();
  }

  private <Q extends MessageLite> void changed(
      Context request, Rpc<Q, WorkerStatus> rpc, Q change) {
    request.json(WorkerView.Standing.of(call(rpc, change)));
  }

  private void release(Context request) {
    call(AdminRpcs.RELEASE, Ids.parseApplication(application(request).id()).orElseThrow());
    request.status(HttpStatus.NO_CONTENT);
  }

  private void configure(Context request, String value) {
    SettingValue.Builder setting =
        SettingValue.newBuilder()
            .setScope(scope(request))
            .setKey(request.pathParam("key"))
            .setValue(value);
    call(AdminRpcs.CONFIGURE, SettingValues.newBuilder().addValues(setting).build());
    request.status(HttpStatus.NO_CONTENT);
  }

  private <Q extends MessageLite, R extends MessageLite> R call(Rpc<Q, R> rpc, Q request) {
    return survey.leader().call(rpc, request).join();
  }

  private static String value(Context request) {
    if (request.body().isBlank()) {
      throw new BadRequestResponse("The body must be the value. DELETE unsets a key.");
    }
    return request.body().strip();
  }

  private static TagChange.Builder tagsOf(Context request) {
    return TagChange.newBuilder().setWorker(address(request));
  }

  private static Scope scope(Context request) {
    return Scope.newBuilder()
        .setTenant(requireNonNullElse(request.queryParam("tenant"), ""))
        .setUser(requireNonNullElse(request.queryParam("user"), ""))
        .build();
  }

  private static Address address(Context request) {
    try {
      return Addresses.parse(request.pathParam("address"), 0);
    } catch (IllegalArgumentException e) {
      throw new BadRequestResponse("A worker's address: " + e.getMessage());
    }
  }
}
