package dev.cistern.client;

import dev.cistern.client.lifecycle.LeaseKeeper;
import dev.cistern.client.link.Links;
import dev.cistern.core.model.Addresses;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.model.Ids;
import dev.cistern.core.rpc.CoordinatorRpcs;
import dev.cistern.core.rpc.LeaderClient;
import dev.cistern.core.rpc.Principal;
import dev.cistern.core.settings.ClusterSettings;
import dev.cistern.core.settings.SettingException;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.time.SystemScheduler;
import dev.cistern.core.transport.Credential;
import dev.cistern.core.transport.NettyNetwork;
import dev.cistern.core.transport.Tickets;
import dev.cistern.core.transport.Tls;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.RegisterRequest;
import java.security.SecureRandom;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** How a new application gets its id, its credential and its lease. */
final class Enrolment {
  private final Settings settings;
  private final List<Address> coordinators;
  private final RegisterRequest request;

  Enrolment(Settings settings, String name) {
    this.settings = settings;
    coordinators = settings.get(ClusterSettings.COORDINATORS);
    request =
        RegisterRequest.newBuilder()
            .setName(name)
            .setUser(settings.find(ClientConfig.USER).orElse(System.getProperty("user.name", "")))
            .setTags(settings.get(ClientConfig.TAGS).toString())
            .setStartedMillis(System.currentTimeMillis())
            .build();
  }

  /** For an application with no servers, which only its own tasks must recognise. */
  static Credential unattached() {
    return derived(Credential.server(UUID.randomUUID().toString()));
  }

  /** The cluster's secret yields it at once. A tenant must ask the leading coordinator. */
  Credential credential(Tls tls) {
    Credential given = settings.get(ClusterSettings.SECRET.map(Credential::parse));
    if (!(given.principal() instanceof Principal.Tenant)) {
      return derived(given);
    }
    RegisterRequest seeded =
        request.toBuilder().setApplication(Ids.newApplication(new SecureRandom())).build();
    try (NettyNetwork network = new NettyNetwork(given, tls);
        SystemScheduler scheduler = new SystemScheduler()) {
      LeaderClient leader = new LeaderClient(network, coordinators);
      return Tickets.open(
          given,
          await(
              LeaseKeeper.throughElections(scheduler)
                  .run(() -> leader.call(CoordinatorRpcs.ENROL, seeded))));
    }
  }

  LeaseKeeper register(Links links) {
    return await(
        LeaseKeeper.register(links, new LeaderClient(links.network(), coordinators), request));
  }

  private static Credential derived(Credential cluster) {
    return cluster
        .derive(new Principal.Application(Ids.newApplication(new SecureRandom())))
        .orElseThrow();
  }

  private <T> T await(CompletableFuture<T> answer) {
    try {
      return answer.join();
    } catch (CompletionException e) {
      CisternException failure = CisternException.of(e);
      throw new SettingException(
          "Cannot register with Cistern. "
              + failure.getMessage()
              + ". Check "
              + suspect(failure)
              + ".",
          failure);
    }
  }

  private String suspect(CisternException failure) {
    if (failure.code() == ErrorCode.DENIED) {
      return settings.nameOf(ClusterSettings.SECRET) + " and " + settings.nameOf(Tls.TRUST);
    }
    return settings.nameOf(ClusterSettings.COORDINATORS)
        + ", which names "
        + String.join(",", coordinators.stream().map(Addresses::text).toList());
  }
}
