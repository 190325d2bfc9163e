package dev.cistern.cli.admin;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.protobuf.MessageLite;
import dev.cistern.cli.config.ConfigOptions;
import dev.cistern.console.view.Survey;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.rpc.LeaderClient;
import dev.cistern.core.rpc.Rpc;
import dev.cistern.core.settings.ClusterSettings;
import dev.cistern.core.settings.SettingException;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.transport.Credential;
import dev.cistern.core.transport.NettyNetwork;
import dev.cistern.core.transport.Tls;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.ErrorCode;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Asks a running cluster how it is. */
public final class ClusterClient implements AutoCloseable {
  private static final Executor AFTER_A_PAUSE = CompletableFuture.delayedExecutor(50, MILLISECONDS);

  private final NettyNetwork network;
  private final LeaderClient leader;

  public ClusterClient(Settings settings) {
    List<Address> coordinators = settings.get(ClusterSettings.COORDINATORS);
    Credential admin = Credential.server(settings.get(ClusterSettings.SECRET));
    network = new NettyNetwork(admin, Tls.client(settings));
    leader = new LeaderClient(network, coordinators);
  }

  /**
   * Asks until the answer is as wanted, through elections and outages, since servers announce
   * nothing. Fails with a {@link java.util.concurrent.TimeoutException} after the limit.
   */
  public static <T> CompletableFuture<T> poll(
      Supplier<CompletableFuture<T>> question, Predicate<T> wanted, Duration limit) {
    CompletableFuture<T> result = new CompletableFuture<>();
    ask(question, wanted, result);
    return result.orTimeout(limit.toMillis(), MILLISECONDS);
  }

  /** Waits for an answer. A failure that a setting can mend names that setting. */
  public static <T> T await(CompletableFuture<T> answer) {
    try {
      return answer.join();
    } catch (CompletionException e) {
      CisternException failure = CisternException.of(e);
      String advice =
          switch (failure.code()) {
            case DENIED -> "Check the setting secret, and tls.trust.";
            case UNREACHABLE -> "Check the setting coordinators.";
            case NOT_LEADER -> "No coordinator leads; check that ZooKeeper is up.";
            default -> throw failure;
          };
      throw new SettingException(failure.getMessage().replaceFirst("\\.?$", ". ") + advice, e);
    }
  }

  /** Connects, calls the leader once, and waits. */
  public static <Q extends MessageLite, R extends MessageLite> R callOnce(
      ConfigOptions config, Rpc<Q, R> rpc, Q request) {
    try (ClusterClient cluster = new ClusterClient(config.read())) {
      return cluster.call(rpc, request);
    }
  }

  /** Calls the leader, and waits. */
  public <Q extends MessageLite, R extends MessageLite> R call(Rpc<Q, R> rpc, Q request) {
    return await(leader.call(rpc, request));
  }

  public Survey survey() {
    return new Survey(network, leader);
  }

  @Override
  public void close() {
    network.close();
  }

  private static <T> void ask(
      Supplier<CompletableFuture<T>> question, Predicate<T> wanted, CompletableFuture<T> result) {
    question
        .get()
        .whenComplete(
            (answer, error) -> {
              if (error == null && wanted.test(answer)) {
                result.complete(answer);
              } else if (error != null && !passes(CisternException.of(error).code())) {
                result.completeExceptionally(error);
              } else if (!result.isDone()) {
                AFTER_A_PAUSE.execute(() -> ask(question, wanted, result));
              }
            });
  }

  private static boolean passes(ErrorCode code) {
    return code == ErrorCode.UNREACHABLE || code == ErrorCode.NOT_LEADER;
  }
}
