package dev.cistern.core.transport;

import static dev.cistern.core.transport.Loopback.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.core.transport.FramePrefix.Kind;
import java.io.IOException;
import org.junit.jupiter.api.Test;

final class PlainRoundTripTest extends RoundTripTest {
  @Test
  void aHugeBodyComesBackUnchanged() {
    aBodyComesBackUnchanged(200_000_000);
  }

  @Test
  void aFrameMayArriveByteByByte() throws IOException {
    try (RawPeer peer = RawPeer.connectTrusted(net.address)) {
      for (byte next : RawPeer.head(Kind.REQUEST, 7, text("slow"), 2)) {
        peer.write(next);
      }
      peer.write((byte) 4);
      peer.write((byte) 2);

      assertThat(peer.receive().prefix().call()).isEqualTo(7);
      assertThat(peer.read(2)).containsExactly(4, 2);
    }
  }
}
