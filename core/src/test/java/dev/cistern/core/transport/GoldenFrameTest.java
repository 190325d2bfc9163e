package dev.cistern.core.transport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import dev.cistern.core.format.Golden;
import dev.cistern.core.rpc.Body;
import dev.cistern.core.rpc.Principal;
import dev.cistern.core.transport.FramePrefix.Kind;
import dev.cistern.core.wire.Challenge;
import dev.cistern.core.wire.Failure;
import dev.cistern.core.wire.Hello;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.IOException;
import org.junit.jupiter.api.Test;

final class GoldenFrameTest {
  @Test
  void writesAndReadsTheGoldenFrame() throws IOException {
    byte[] golden = Golden.bytes("frame");
    Failure message = Loopback.text("hello");
    EmbeddedChannel channel = new EmbeddedChannel();
    FramePrefix.send(
        channel,
        Kind.REQUEST,
        21,
        7,
        message,
        new Body().add(Unpooled.copiedBuffer("body", UTF_8)));
    ByteBuf sent =
        Unpooled.wrappedBuffer(channel.<ByteBuf>readOutbound(), channel.<ByteBuf>readOutbound());

    assertThat(ByteBufUtil.getBytes(sent)).isEqualTo(golden);
    assertThat(FramePrefix.parse(golden))
        .isEqualTo(
            new FramePrefix(Kind.REQUEST, 21, 7, 7, 4, FramePrefix.crc(message.toByteArray())));
    sent.release();
  }

  @Test
  void anApplicationGivesTheGoldenProof() throws IOException {
    Handshake handshake =
        new Handshake(
            Loopback.SERVER.derive(new Principal.Application(Golden.APPLICATION)).orElseThrow(),
            Hello.newBuilder().setProtocolVersion(1).setNonce(ByteString.copyFromUtf8("h")).build(),
            Challenge.newBuilder().setNonce(ByteString.copyFromUtf8("c")).build());

    assertThat(handshake.proof(Handshake.Side.CLIENT).getMac().toByteArray())
        .isEqualTo(Golden.bytes("proof"));
  }
}
