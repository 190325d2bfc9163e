package dev.cistern.core.transport;

import static dev.cistern.core.transport.Loopback.HOLD;
import static dev.cistern.core.transport.Loopback.resultOf;
import static dev.cistern.core.transport.Loopback.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.core.memory.BufferPool;
import dev.cistern.core.rpc.Answer;
import dev.cistern.core.transport.FramePrefix.Kind;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.Failure;
import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A bad frame ends its own connection, while a call that is open on another one goes on. */
final class MalformedFramesTest extends LoopbackTest {
  private CompletableFuture<Failure> bystander;

  @BeforeEach
  void openAnotherCall() {
    bystander = net.client.call(net.address, HOLD, text(""));
  }

  @AfterEach
  void finishTheOtherCall() throws InterruptedException {
    net.nextHeld().complete(Answer.of(text("undisturbed")));
    assertThat(resultOf(bystander)).isEqualTo(text("undisturbed"));
    assertThat(net.echoed).isEmpty();
    net.awaitPoolUse(0);
  }

  @Test
  void garbage() throws IOException {
    try (RawPeer peer = RawPeer.connect(net.address)) {
      peer.write("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(UTF_8));
      peer.assertDropped(ErrorCode.CORRUPT);
    }
  }

  @Test
  void aFlippedBitInAnyByte() throws IOException {
    byte[] frame = RawPeer.head(Kind.REQUEST, 1, text("hello"), 0);
    for (int at = 0; at < frame.length; at++) {
      byte[] damaged = frame.clone();
      damaged[at] ^= (byte) (1 << (at % 8));
      try (RawPeer peer = RawPeer.connectTrusted(net.address)) {
        peer.write(damaged);
        peer.assertDropped(ErrorCode.CORRUPT);
      }
    }
  }

  @Test
  void aFrameThatEndsAtAnyByte() throws IOException {
    byte[] head = RawPeer.head(Kind.REQUEST, 1, text("hello"), 8);
    for (int length = 1; length < head.length + 8; length++) {
      try (RawPeer peer = RawPeer.connectTrusted(net.address)) {
        peer.write(Arrays.copyOf(head, length));
        if (length >= head.length) {
          net.awaitPoolUse(BufferPool.footprint(8));
        }
      }
      net.awaitPoolUse(0);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "false, 1025, 0",
    "false, 0, 1",
    "true, 4194305, 0",
    "true, -1, 0",
    "true, 0, 1073741825",
    "true, 0, -1"
  })
  void anOversizedFrame(boolean trusted, int messageLength, int bodyLength) throws IOException {
    try (RawPeer peer =
        trusted ? RawPeer.connectTrusted(net.address) : RawPeer.connect(net.address)) {
      Kind kind = trusted ? Kind.REQUEST : Kind.HANDSHAKE;
      peer.write(new FramePrefix(kind, 1, 1, messageLength, bodyLength, 0).toBytes().array());
      assertThat(peer.assertDropped(ErrorCode.INVALID)).contains("over the limit");
    }
  }

  @Test
  void aFrameOutOfTurn() throws IOException {
    try (RawPeer peer = RawPeer.connectTrusted(net.address)) {
      peer.write(RawPeer.head(Kind.RESPONSE, 1, text(""), 1));
      peer.write((byte) 0);
      peer.assertDropped(ErrorCode.INVALID);
    }
  }
}
