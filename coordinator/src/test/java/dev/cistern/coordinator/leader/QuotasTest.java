package dev.cistern.coordinator.leader;

import static dev.cistern.coordinator.Messages.application;
import static dev.cistern.coordinator.Messages.beat;
import static dev.cistern.coordinator.Messages.refusal;
import static dev.cistern.coordinator.Messages.registration;
import static dev.cistern.coordinator.Messages.renewal;
import static dev.cistern.coordinator.Messages.slots;
import static dev.cistern.coordinator.Messages.worker;
import static dev.cistern.core.wire.ErrorCode.OVER_QUOTA;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.core.wire.Allocation;
import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.Holding;
import dev.cistern.core.wire.Usage;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

final class QuotasTest extends Rig {
  private static final ApplicationId ANN = application(2);
  private static final ApplicationId ANN_AGAIN = application(3);

  QuotasTest() {
    hear(report(1));
    for (ApplicationId id : List.of(ANN, ANN_AGAIN)) {
      leader.register(registration(id).toBuilder().setUser("ann").build()).join();
    }
  }

  @Test
  void aTenantsShufflesAreCountedOverItsApplications() {
    set("default", "", "quota.tenant.shuffles", "3");
    open(APP, 2).join();
    open(ANN, 1).join();
    assertThat(refusal(OVER_QUOTA, () -> open(ANN, 2)))
        .isEqualTo(
            "Tenant default is over the limit quota.tenant.shuffles = 3 (TENANT), with 4 shuffles open");
    assertThat(place(ANN, 1, 1)).as("a successor for a shuffle that is open").hasSize(1);

    leader.renew(renewal(APP).toBuilder().setOpenShuffles(1).build()).join();
    open(ANN, 2).join();
    leader.end(ANN).join();
    open(APP, 3).join();
  }

  @Test
  void aUsersBytesAreSummedOverWorkersAndStopOnlyThatUser() {
    set("", "", "quota.user.cached-bytes", "1KiB");
    assertThat(hold(1, ANN, 600, 0)).isEmpty();
    assertThat(hold(2, ANN_AGAIN, 600, 0))
        .contains("User ann", "quota.user.cached-bytes = 1KiB (SYSTEM)", "1200 bytes");
    refusal(OVER_QUOTA, () -> open(ANN, 1));
    open(APP, 1).join();

    set("default", "ann", "quota.user.cached-bytes", "unlimited");
    assertThat(hold(2, ANN_AGAIN, 600, 0)).isEmpty();
  }

  @Test
  void bytesStopCountingWhenReleasedOrEndedOrTheirWorkerIsGone() {
    set("", "", "quota.tenant.stored-bytes", "100");
    assertThat(hold(1, ANN, 0, 101)).contains("quota.tenant.stored-bytes");
    assertThat(hold(1, ANN, 0, 100)).isEmpty();

    leader.end(ANN).join();
    assertThat(hold(1, APP, 5, 7)).isEmpty();
    assertThat(leader.status().getTenants(0).getUsage())
        .isEqualTo(Usage.newBuilder().setCachedBytes(5).setStoredBytes(7).build());
    term.run(ofSeconds(30));
    assertThat(leader.status().getTenants(0).getUsage()).isEqualTo(Usage.getDefaultInstance());
  }

  private CompletableFuture<Allocation> open(ApplicationId application, int shuffles) {
    return leader.allocate(slots(application, 1, 1).toBuilder().setOpenShuffles(shuffles).build());
  }

  /** Returns why the worker is to refuse the application's pushes. */
  private String hold(int worker, ApplicationId id, long cached, long stored) {
    Holding.Builder holding =
        Holding.newBuilder().setApplication(id).setCachedBytes(cached).setStoredBytes(stored);
    return leader
        .heartbeat(beat(report(worker), id).toBuilder().addHoldings(holding).build())
        .join()
        .getStandings(0)
        .getOverQuota();
  }
}
