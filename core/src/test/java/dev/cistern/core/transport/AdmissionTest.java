package dev.cistern.core.transport;

import static dev.cistern.core.transport.Loopback.APPLICATION;
import static dev.cistern.core.transport.Loopback.ECHO;
import static dev.cistern.core.transport.Loopback.SERVER;
import static dev.cistern.core.transport.Loopback.failureOf;
import static dev.cistern.core.transport.Loopback.resultOf;
import static dev.cistern.core.transport.Loopback.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.cistern.core.model.CisternException;
import dev.cistern.core.model.Ids;
import dev.cistern.core.rpc.WorkerRpcs;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.Failure;
import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class AdmissionTest extends LoopbackTest {
  private final CompletableFuture<ByteBuf> room = new CompletableFuture<>();

  @Test
  void aPushWaitsForRoomPastTheSilenceLimitAndHoldsUpOnlyItsLane() {
    NettyNetwork impatient = net.client(SERVER, Duration.ofSeconds(2));
    CompletableFuture<Integer> asked = holdNextBody();
    CompletableFuture<Failure> first =
        impatient.call(net.address, ECHO, text("first"), net.body(20 << 20));
    CompletableFuture<Failure> second =
        impatient.call(net.address, ECHO, text("second"), net.body(10));

    assertThat(resultOf(asked)).isEqualTo(20 << 20);
    resultOf(impatient.call(net.address, WorkerRpcs.COMMIT, Ids.shuffle(APPLICATION, 0, 0)));
    await().during(Duration.ofMillis(3200)).until(() -> !first.isDone() && net.echoed.isEmpty());
    room.complete(net.pool.allocate(20 << 20));

    resultOf(CompletableFuture.allOf(first, second));
    assertThat(net.echoed).containsExactly("first", "second");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRefusedBodyIsSkippedAndTheNextCallServed(boolean atOnce) {
    CisternException full = new CisternException(ErrorCode.HARD_SPLIT, "full");
    if (atOnce) {
      room.completeExceptionally(full);
    }
    CompletableFuture<Integer> asked = holdNextBody();
    CompletableFuture<Failure> refused = net.push("refused", 5 << 20);
    CompletableFuture<Failure> next = net.push("next", 1 << 20);
    resultOf(asked);
    room.completeExceptionally(full);

    failureOf(refused, ErrorCode.HARD_SPLIT);
    resultOf(next);
    assertThat(net.echoed).containsExactly("next");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void roomThatComesTooLateIsGivenBack(boolean serverCloses) {
    CompletableFuture<Integer> asked = holdNextBody();
    CompletableFuture<Failure> call = net.push("late", 20 << 20);
    resultOf(asked);
    if (serverCloses) {
      net.server.close();
    } else {
      net.client.close();
    }
    failureOf(call, ErrorCode.UNREACHABLE);
    room.complete(net.pool.allocate(20 << 20));

    net.awaitPoolUse(0);
  }

  private CompletableFuture<Integer> holdNextBody() {
    Admission usual = net.admission;
    CompletableFuture<Integer> asked = new CompletableFuture<>();
    net.admission = length -> asked.complete(length) ? room : usual.admit(length);
    return asked;
  }
}
