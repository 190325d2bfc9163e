package dev.cistern.core.transport;

import static dev.cistern.core.transport.Loopback.ECHO;
import static dev.cistern.core.transport.Loopback.HOLD;
import static dev.cistern.core.transport.Loopback.SERVER;
import static dev.cistern.core.transport.Loopback.failureOf;
import static dev.cistern.core.transport.Loopback.resultOf;
import static dev.cistern.core.transport.Loopback.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.core.model.Addresses;
import dev.cistern.core.rpc.Answer;
import dev.cistern.core.rpc.Body;
import dev.cistern.core.rpc.Router;
import dev.cistern.core.transport.FramePrefix.Kind;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.Failure;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.net.BindException;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class ConnectionFailureTest extends LoopbackTest {
  @Test
  void aResetFailsEveryQueuedCallAndReleasesEachBodyOnce() throws IOException {
    try (ServerSocket listener = RawPeer.listen()) {
      List<ByteBuf> bodies = Stream.generate(() -> net.body(1 << 20)).limit(40).toList();
      List<CompletableFuture<Failure>> calls =
          bodies.stream()
              .map(
                  body ->
                      net.client.call(RawPeer.addressOf(listener), ECHO, text(""), body.retain()))
              .toList();
      RawPeer server = RawPeer.accept(listener, SERVER);
      server.receive();
      server.reset();

      calls.forEach(call -> failureOf(call, ErrorCode.UNREACHABLE));
      net.client.close();
      assertThat(bodies).extracting(ByteBuf::refCnt).containsOnly(1);
      bodies.forEach(ByteBuf::release);
    }
  }

  @Test
  void aResponseCutShortIsAFailure() throws IOException {
    try (ServerSocket listener = RawPeer.listen()) {
      CompletableFuture<Failure> call =
          net.client.call(RawPeer.addressOf(listener), ECHO, text(""));
      try (RawPeer server = RawPeer.accept(listener, SERVER)) {
        server.write(RawPeer.head(Kind.RESPONSE, server.receive().prefix().call(), text(""), 1000));
        server.write(new byte[999]);
      }
      failureOf(call, ErrorCode.UNREACHABLE);
    }
  }

  @Test
  void silenceBeforeOrAfterTheHandshakeIsUnreachable() throws IOException {
    NettyNetwork client = net.client(SERVER, Duration.ofSeconds(1));
    try (ServerSocket mute = RawPeer.listen();
        ServerSocket frozen = RawPeer.listen()) {
      CompletableFuture<Failure> before =
          client.call(RawPeer.addressOf(mute), ECHO, text(""), net.body(10));
      CompletableFuture<Failure> after =
          client.call(RawPeer.addressOf(frozen), ECHO, text(""), net.body(20 << 20));
      try (RawPeer server = RawPeer.accept(frozen, SERVER)) {
        assertThat(failureOf(before, ErrorCode.UNREACHABLE)).hasMessageContaining("silent for 1 s");
        assertThat(failureOf(after, ErrorCode.UNREACHABLE)).hasMessageContaining("silent for 1 s");
      }
    }
  }

  @Test
  void aCallTimesOutAloneAndItsLateAnswerIsDropped() throws Exception {
    CompletableFuture<Failure> call =
        net.client.call(net.address, Loopback.rpc(HOLD.id(), Duration.ofSeconds(1)), text(""));

    assertThat(failureOf(call, ErrorCode.UNREACHABLE)).hasMessageContaining("did not answer");
    net.nextHeld().complete(new Answer<>(text("late"), new Body().add(net.body(1000))));
    net.assertServes();
  }

  @Test
  void aClientReconnectsToARestartedServer() throws BindException {
    net.assertServes();
    net.server.close();
    failureOf(net.push("stale", 10), ErrorCode.UNREACHABLE);
    assertThat(failureOf(net.push("down", 10), ErrorCode.UNREACHABLE))
        .hasMessageContaining(Addresses.text(net.address));

    try (NettyServer again = NettyServer.bind(Loopback.HOST, net.address.getPort(), 1)) {
      again.serve(
          SERVER, new Router().on(ECHO, CompletableFuture::completedFuture), Admission.NO_BODIES);
      assertThat(resultOf(net.client.call(net.address, ECHO, text("back"))))
          .isEqualTo(text("back"));
      failureOf(net.push("with a body", 10), ErrorCode.INVALID);
    }
  }

  @Test
  void aPortInUseIsABindException() {
    assertThatThrownBy(() -> NettyServer.bind(Loopback.HOST, net.address.getPort(), 1))
        .isInstanceOf(BindException.class);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void closingEitherEndFailsOpenAndLaterCalls(boolean serverCloses) throws Exception {
    CompletableFuture<Failure> open = net.client.call(net.address, HOLD, text(""), net.body(10));
    CompletableFuture<Answer<Failure>> answer = net.nextHeld();
    (serverCloses ? (AutoCloseable) net.server : net.client).close();

    failureOf(open, ErrorCode.UNREACHABLE);
    failureOf(net.push("later", 10), ErrorCode.UNREACHABLE);
    answer.complete(new Answer<>(text(""), new Body().add(net.body(1000))));
  }

  @Test
  void closingABusyClientLeavesNoCallOpen() {
    for (int round = 0; round < 100; round++) {
      NettyNetwork client = net.client(SERVER);
      if (round % 2 == 0) {
        resultOf(client.call(net.address, ECHO, text("")));
      }
      List<CompletableFuture<Failure>> calls =
          Stream.generate(() -> client.call(net.address, HOLD, text(""), net.body(10)))
              .limit(round / 4 + 1)
              .toList();
      client.close();

      calls.forEach(call -> failureOf(call, ErrorCode.UNREACHABLE));
    }
  }
}
