package dev.cistern.console;

import dev.cistern.console.http.Api;
import dev.cistern.console.http.Assets;
import dev.cistern.console.http.Gate;
import dev.cistern.console.http.HttpPort;
import dev.cistern.console.http.Tokens;
import dev.cistern.console.metrics.CoordinatorMetrics;
import dev.cistern.console.metrics.Meters;
import dev.cistern.console.view.History;
import dev.cistern.console.view.Survey;
import dev.cistern.core.rpc.Instruments;
import dev.cistern.core.rpc.LeaderClient;
import dev.cistern.core.server.Parts;
import dev.cistern.core.settings.ClusterSettings;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.time.Scheduler;
import dev.cistern.core.time.SystemScheduler;
import dev.cistern.core.transport.Credential;
import dev.cistern.core.transport.NettyNetwork;
import dev.cistern.core.transport.Tls;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.ClusterStatus;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A coordinator's web page, REST API, metrics and probes. */
public final class CoordinatorConsole implements AutoCloseable {
  private final Parts parts = new Parts();
  private final Meters meters = CoordinatorMetrics.meters();
  private final History history = new History();
  private volatile boolean leaderAnswers;

  /** To be given to the coordinator as it starts. */
  public Instruments instruments() {
    return meters;
  }

  /**
   * The coordinator is ready while it leads, or reaches one that does.
   *
   * @param led the cluster's status while this coordinator leads
   */
  public void serve(
      HttpPort port, Settings settings, Address own, Supplier<Optional<ClusterStatus>> led) {
    Credential credential = Credential.server(settings.get(ClusterSettings.SECRET));
    List<Address> others = settings.find(ClusterSettings.COORDINATORS).orElse(List.of());
    List<Address> all = Stream.concat(Stream.of(own), others.stream()).distinct().toList();
    meters.add(() -> CoordinatorMetrics.read(led.get()));
    NettyNetwork network = parts.add(new NettyNetwork(credential, Tls.client(settings)));
    Survey survey = new Survey(network, new LeaderClient(network, all));
    port.serve(
        meters.registry(),
        () -> leaderAnswers || led.get().isPresent(),
        routes -> {
          routes.before(new Gate(new Tokens(credential, InstantSource.system())));
          new Api(survey, history).route(routes);
          Assets.route(routes);
        });
    sample(survey, parts.add(new SystemScheduler()));
  }

  @Override
  public void close() {
    parts.close();
  }

  private void sample(Survey survey, Scheduler scheduler) {
    survey
        .status()
        .thenAccept(status -> history.add(Instant.now(), status.getWorkersList()))
        .whenComplete(
            (added, error) -> {
              leaderAnswers = error == null;
              scheduler.schedule(History.STEP, () -> sample(survey, scheduler));
            });
  }
}
