package dev.cistern.core.transport;

import static dev.cistern.core.transport.Loopback.ECHO;
import static dev.cistern.core.transport.Loopback.HOST;
import static dev.cistern.core.transport.Loopback.SERVER;
import static dev.cistern.core.transport.Loopback.failureOf;
import static dev.cistern.core.transport.Loopback.resultOf;
import static dev.cistern.core.transport.Loopback.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.core.settings.SettingException;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.ErrorCode;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.DefaultFileRegion;
import io.netty.channel.FileRegion;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class TlsTest extends RoundTripTest {
  private static final SelfSigned OWN = SelfSigned.create(HOST);

  @TempDir Path folder;

  @Override
  Tls tls() throws IOException {
    return Tls.server(Settings.of(files(OWN, OWN)));
  }

  @Test
  void aClientWithoutTlsIsToldWhatItLacks() {
    assertThat(refusal(Tls.NONE, net.address)).contains("requires TLS", "tls.trust");
  }

  @Test
  void aClientWithTlsNeverFallsBack() throws IOException {
    try (Loopback plain = new Loopback()) {
      assertThat(refusal(tls(), plain.address)).contains("does not use TLS");
      assertThat(plain.echoed).isEmpty();
    }
  }

  @Test
  void aCertificateFromAnotherAuthorityIsRefused() {
    Tls other = Tls.trusting(Pem.certificate(SelfSigned.create(HOST).certificate()));
    assertThat(refusal(other, net.address)).contains("certificate does not pass");
  }

  @Test
  void aTrustedCertificateForAnotherHostIsRefused() throws IOException {
    Tls elsewhere = tls().selfSigned("other.example");
    try (Loopback server = new Loopback(elsewhere)) {
      assertThat(refusal(Tls.trusting(elsewhere.trusted()), server.address))
          .contains("No subject alternative names matching", HOST);
    }
  }

  @Test
  void whatADriverHandsOnReachesBothItAndTheServers() throws IOException {
    Tls driver = tls().selfSigned(HOST);
    try (Loopback manager = new Loopback(driver);
        NettyNetwork task = new NettyNetwork(SERVER, Tls.trusting(driver.trusted()))) {
      assertThat(resultOf(task.call(manager.address, ECHO, text("a")))).isEqualTo(text("a"));
      assertThat(resultOf(task.call(net.address, ECHO, text("b")))).isEqualTo(text("b"));
    }
  }

  @Test
  void aKeyInTheFileOfAuthoritiesIsNotHandedOn() throws IOException {
    Map<String, String> files = files(OWN, OWN);
    Path both = folder.resolve("both.pem");
    Files.writeString(
        both, Files.readString(Path.of(files.get("tls.key"))) + Pem.certificate(OWN.certificate()));
    assertThat(Tls.client(Settings.of(Map.of("tls.trust", both.toString()))).trusted())
        .contains("CERTIFICATE")
        .doesNotContain("KEY");
  }

  @Test
  void aServerWithHalfItsSettingsDoesNotStart() throws IOException {
    Map<String, String> files = files(OWN, OWN);
    for (String key : files.keySet()) {
      for (String bad :
          List.of(
              "",
              folder.resolve("absent").toString(),
              Files.createTempFile(folder, "", "").toString())) {
        Map<String, String> changed = new HashMap<>(files);
        changed.put(key, bad);
        assertThatThrownBy(() -> Tls.server(Settings.of(changed)))
            .isInstanceOf(SettingException.class)
            .hasMessageContaining(key);
      }
    }
    assertThatThrownBy(() -> Tls.server(Settings.of(files(OWN, SelfSigned.create(HOST)))))
        .hasMessageContaining("not the key of tls.certificate");
  }

  @Test
  void onlyOnePieceIsEncryptedAheadOfTheSocket() throws IOException {
    ArrayDeque<ChannelPromise> unsent = new ArrayDeque<>();
    int[] handedOver = {0};
    EmbeddedChannel channel =
        new EmbeddedChannel(
            new ChannelOutboundHandlerAdapter() {
              @Override
              public void write(
                  ChannelHandlerContext context, Object piece, ChannelPromise promise) {
                handedOver[0] += ((ByteBuf) piece).readableBytes();
                ((ByteBuf) piece).release();
                unsent.add(promise);
              }
            });
    channel.pipeline().addLast(new PacedWrites());
    FileRegion file =
        new DefaultFileRegion(
            Files.write(folder.resolve("segment"), new byte[1 << 20]).toFile(), 0, 1 << 20);
    channel.write(file);
    channel.writeAndFlush(net.body(1 << 20));

    assertThat(handedOver[0]).isEqualTo(128 << 10);
    assertThat(channel.isWritable()).isFalse();
    unsent.remove().setSuccess();
    assertThat(handedOver[0]).isEqualTo(256 << 10);
    channel.close();
    assertThat(file.refCnt()).isZero();
  }

  private String refusal(Tls tls, Address to) {
    try (NettyNetwork client = new NettyNetwork(SERVER, tls)) {
      return failureOf(client.call(to, ECHO, text("rows")), ErrorCode.DENIED).getMessage();
    }
  }

  private Map<String, String> files(SelfSigned shown, SelfSigned keyed) throws IOException {
    String certificate =
        Files.writeString(folder.resolve("own.pem"), Pem.certificate(shown.certificate()))
            .toString();
    String key = Pem.certificate(keyed.key().getEncoded()).replace("CERTIFICATE", "PRIVATE KEY");
    return Map.of(
        "tls.trust",
        certificate,
        "tls.certificate",
        certificate,
        "tls.key",
        Files.writeString(folder.resolve("own.key"), key).toString());
  }
}
