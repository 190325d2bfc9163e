package dev.cistern.core.transport;

import static dev.cistern.core.transport.Loopback.ECHO;
import static dev.cistern.core.transport.Loopback.HOLD;
import static dev.cistern.core.transport.Loopback.SERVER;
import static dev.cistern.core.transport.Loopback.resultOf;
import static dev.cistern.core.transport.Loopback.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.core.format.Blocks;
import dev.cistern.core.format.Fuzz;
import dev.cistern.core.rpc.Answer;
import dev.cistern.core.rpc.WorkerRpcs;
import dev.cistern.core.transport.FramePrefix.Kind;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.Failure;
import java.nio.ByteBuffer;
import java.util.EnumSet;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Sends frames whose checksums are right and whose fields are not, each on its own connection. */
final class FrameFuzzTest extends LoopbackTest {
  private static final int ROUNDS = 400;
  private static final int LARGEST_BODY = 1 << 16;

  private final Random random = new Random(1);

  @Test
  void forgedFramesGetTypedErrorsAndDisturbNoOtherConnection() throws Exception {
    net.admission =
        length ->
            length > LARGEST_BODY
                ? Admission.NO_BODIES.admit(length)
                : CompletableFuture.completedFuture(net.pool.allocate(length));
    CompletableFuture<Failure> bystander = net.client.call(net.address, HOLD, text(""));
    CompletableFuture<Answer<Failure>> held = net.nextHeld();
    Set<ErrorCode> codes = EnumSet.noneOf(ErrorCode.class);

    for (int round = 0; round < ROUNDS; round++) {
      boolean trusted = random.nextInt(4) > 0;
      try (RawPeer peer =
          trusted ? RawPeer.connectTrusted(net.address) : RawPeer.connect(net.address)) {
        peer.write(forge(trusted));
        codes.addAll(peer.failuresUntilEnd());
      }
    }

    assertThat(codes).contains(ErrorCode.INVALID, ErrorCode.CORRUPT);
    assertThat(codes).isSubsetOf(ErrorCode.INVALID, ErrorCode.CORRUPT, ErrorCode.DENIED);
    held.complete(Answer.of(text("undisturbed")));
    assertThat(resultOf(bystander)).isEqualTo(text("undisturbed"));
    net.assertServes();
  }

  private byte[] forge(boolean trusted) {
    byte[] message = (trusted ? text("hello") : Handshake.hello(SERVER.principal())).toByteArray();
    if (random.nextBoolean()) {
      message[random.nextInt(message.length)] = (byte) random.nextInt();
    }
    int body = trusted ? random.nextInt(64) : 0;
    Kind kind = trusted ? Kind.REQUEST : Kind.HANDSHAKE;
    int rpc = random.nextBoolean() ? ECHO.id() : WorkerRpcs.COMMIT.id();
    FramePrefix prefix =
        new FramePrefix(kind, rpc, 1, message.length, body, FramePrefix.crc(message));
    byte[] bytes = new byte[FramePrefix.BYTES + message.length + body];
    ByteBuffer frame = Fuzz.view(bytes);
    frame.put(prefix.toBytes()).put(message);
    if (random.nextInt(4) > 0) {
      Fuzz.changeField(frame, 0, 5, random);
    }
    frame.putInt(20, Blocks.crc(frame, 0, 20));
    return bytes;
  }
}
