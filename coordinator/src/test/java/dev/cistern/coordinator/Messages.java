package dev.cistern.coordinator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.cistern.core.model.Addresses;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.AllocateRequest;
import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.Heartbeat;
import dev.cistern.core.wire.RegisterRequest;
import dev.cistern.core.wire.RenewRequest;
import dev.cistern.core.wire.Scope;
import dev.cistern.core.wire.SettingValue;
import dev.cistern.core.wire.SettingValues;
import dev.cistern.core.wire.ShuffleKey;
import dev.cistern.core.wire.WorkerReport;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Requests for tests, and a check of how a call failed. */
public final class Messages {
  private Messages() {}

  public static ApplicationId application(long number) {
    return ApplicationId.newBuilder().setLow(number).build();
  }

  public static Address workerAddress(int number) {
    return Addresses.of("worker-" + number, 9471);
  }

  public static WorkerReport.Builder worker(int number, String store) {
    return WorkerReport.newBuilder()
        .setAddress(workerAddress(number))
        .setStore(store)
        .setAcceptsSlots(true);
  }

  public static Heartbeat beat(WorkerReport.Builder report, ApplicationId... held) {
    return Heartbeat.newBuilder().setReport(report).addAllApplications(List.of(held)).build();
  }

  public static RegisterRequest registration(ApplicationId application) {
    return RegisterRequest.newBuilder().setApplication(application).setName("nightly").build();
  }

  public static RenewRequest renewal(ApplicationId application, ShuffleKey... sweep) {
    return RenewRequest.newBuilder()
        .setApplication(application)
        .addAllSweep(List.of(sweep))
        .build();
  }

  public static AllocateRequest slots(
      ApplicationId application, int slots, int copies, Address... avoid) {
    return AllocateRequest.newBuilder()
        .setApplication(application)
        .setSlots(slots)
        .setCopies(copies)
        .addAllAvoid(List.of(avoid))
        .build();
  }

  public static SettingValues setting(String tenant, String user, String key, String value) {
    Scope scope = Scope.newBuilder().setTenant(tenant).setUser(user).build();
    return SettingValues.newBuilder()
        .addValues(SettingValue.newBuilder().setScope(scope).setKey(key).setValue(value))
        .build();
  }

  /** Asserts that the call throws or fails with the code, and returns the message. */
  public static String refusal(ErrorCode code, Supplier<CompletableFuture<?>> call) {
    Throwable error = catchThrowable(() -> call.get().get(20, TimeUnit.SECONDS));
    assertThat(error).as("the failure of a call that should answer %s", code).isNotNull();
    CisternException failure = CisternException.of(error);
    assertThat(failure.code()).as(failure.getMessage()).isEqualTo(code);
    return failure.getMessage();
  }
}
