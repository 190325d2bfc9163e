package dev.cistern.core.transport;

import static dev.cistern.core.transport.Loopback.APPLICATION;
import static dev.cistern.core.transport.Loopback.ECHO;
import static dev.cistern.core.transport.Loopback.SERVER;
import static dev.cistern.core.transport.Loopback.failureOf;
import static dev.cistern.core.transport.Loopback.resultOf;
import static dev.cistern.core.transport.Loopback.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.core.model.Addresses;
import dev.cistern.core.model.Ids;
import dev.cistern.core.rpc.Principal;
import dev.cistern.core.rpc.WorkerRpcs;
import dev.cistern.core.transport.FramePrefix.Kind;
import dev.cistern.core.transport.Handshake.Side;
import dev.cistern.core.wire.ApplicationId;
import dev.cistern.core.wire.Challenge;
import dev.cistern.core.wire.Empty;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.Failure;
import dev.cistern.core.wire.Hello;
import java.io.IOException;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

final class AuthenticationTest extends LoopbackTest {
  private static final ApplicationId OTHER = Ids.newApplication(new Random(2));
  private static final byte[] TOKEN =
      SERVER.derive(new Principal.Application(APPLICATION)).orElseThrow().token();

  @Test
  void aWrongSecretIsDeniedWithoutWaitingForATimeout() {
    NettyNetwork stranger = net.client(Credential.server("a guess"), Duration.ofHours(1));

    assertThat(
            failureOf(
                stranger.call(net.address, ECHO, text(""), net.body(1 << 20)), ErrorCode.DENIED))
        .hasMessageContainingAll(Addresses.text(net.address), "different secrets");
    assertThat(net.echoed).isEmpty();
  }

  @Test
  void anotherProtocolVersionIsDeniedByNumber() throws IOException {
    try (RawPeer peer = RawPeer.connect(net.address)) {
      peer.send(Kind.HANDSHAKE, Hello.newBuilder().setProtocolVersion(2).build());

      assertThat(peer.assertDropped(ErrorCode.DENIED)).contains("version 2", "version 1");
    }
  }

  @Test
  void anApplicationReachesOnlyItsOwnData() {
    NettyNetwork application = net.client(Credential.application(APPLICATION, TOKEN));

    failureOf(commit(application, OTHER), ErrorCode.DENIED);
    failureOf(
        application.call(net.address, ECHO, text("for servers"), net.body(10)), ErrorCode.DENIED);
    assertThat(net.echoed).isEmpty();
    assertThat(resultOf(commit(application, APPLICATION))).isEqualTo(Empty.getDefaultInstance());
    assertThat(resultOf(commit(net.client, OTHER))).isEqualTo(Empty.getDefaultInstance());
  }

  @Test
  void aTokenOpensNoOtherApplication() {
    failureOf(commit(net.client(Credential.application(OTHER, TOKEN)), OTHER), ErrorCode.DENIED);

    Credential application = Credential.application(APPLICATION, TOKEN);
    assertThat(application.derive(new Principal.Application(OTHER))).isEmpty();
    assertThat(application.derive(new Principal.Server())).isEmpty();
  }

  @Test
  void aRequestBeforeTheHandshakeIsNotServed() throws IOException {
    try (RawPeer peer = RawPeer.connect(net.address)) {
      peer.send(Kind.REQUEST, text("early"));

      peer.assertDropped(ErrorCode.INVALID);
      assertThat(net.echoed).isEmpty();
    }
  }

  @Test
  void aProofHoldsForOneConnectionOnly() throws IOException {
    Hello hello = Handshake.hello(SERVER.principal());
    try (RawPeer first = RawPeer.connect(net.address);
        RawPeer second = RawPeer.connect(net.address)) {
      first.send(Kind.HANDSHAKE, hello);
      Challenge challenge = Challenge.parseFrom(first.receive().message());
      second.send(Kind.HANDSHAKE, hello);
      second.receive();
      second.send(Kind.HANDSHAKE, new Handshake(SERVER, hello, challenge).proof(Side.CLIENT));

      second.assertDropped(ErrorCode.DENIED);
    }
  }

  @Test
  void aServerWithoutTheSecretIsSentNoRequest() throws IOException {
    try (ServerSocket listener = RawPeer.listen()) {
      CompletableFuture<Failure> call =
          net.client.call(RawPeer.addressOf(listener), ECHO, text("rows"));
      try (RawPeer server = RawPeer.accept(listener, Credential.server("a guess"))) {
        failureOf(call, ErrorCode.DENIED);
        assertThat(server.read(1)).isEmpty();
      }
    }
  }

  private CompletableFuture<Empty> commit(NettyNetwork caller, ApplicationId owner) {
    return caller.call(net.address, WorkerRpcs.COMMIT, Ids.shuffle(owner, 0, 0));
  }
}
