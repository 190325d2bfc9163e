package dev.cistern.core.transport;

import dev.cistern.core.model.CisternException;
import dev.cistern.core.settings.Setting;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.ErrorCode;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.OptionalSslHandler;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslProvider;
import io.netty.util.ReferenceCountUtil;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * One process's TLS: whom it trusts, and what it shows if it listens. Clients check the server's
 * host name. They show no certificate, since they prove who they are inside the connection.
 */
public final class Tls {
  public static final Setting<String> TRUST =
      Setting.text(
          "tls.trust",
          null,
          "A PEM file of the authorities that sign the servers' certificates. Turns TLS on.");
  public static final Setting<String> CERTIFICATE =
      Setting.text(
          "tls.certificate", null, "A PEM file of this server's certificate, then its chain.");
  public static final Setting<String> KEY =
      Setting.text("tls.key", null, "A PEM file of this server's private key, in PKCS #8.");

  /** The keys that a server reads. A client reads only {@link #TRUST}. */
  public static final List<Setting<?>> SETTINGS = List.of(TRUST, CERTIFICATE, KEY);

  public static final Tls NONE = new Tls("", null, null);

  // AES-128 costs less than the default AES-256.
  private static final List<String> CIPHERS =
      List.of("TLS_AES_128_GCM_SHA256", "TLS_AES_256_GCM_SHA384");
  private static final int LARGEST_READ = 256 << 10;

  private final String trusted;
  private final @Nullable SslContext client;
  private final @Nullable SslContext server;

  private Tls(String trusted, @Nullable SslContext client, @Nullable SslContext server) {
    this.trusted = trusted;
    this.client = client;
    this.server = server;
  }

  /** For a process that only calls servers. */
  public static Tls client(Settings settings) {
    return settings.find(TRUST.map(file -> trusting(Pem.certificatesIn(file)))).orElse(NONE);
  }

  /** For a coordinator or a worker, which needs all three settings or none. */
  public static Tls server(Settings settings) {
    if (SETTINGS.stream().allMatch(setting -> settings.find(setting).isEmpty())) {
      return NONE;
    }
    String trusted = settings.get(TRUST.map(Pem::certificatesIn));
    String chain = settings.get(CERTIFICATE.map(Pem::certificatesIn));
    SslContext server = settings.get(KEY.map(file -> showing(chain, Pem.keyIn(file, chain))));
    return new Tls(trusted, trusting(trusted).client, server);
  }

  /** For a process that was handed what another {@link #trusted}. */
  public static Tls trusting(String certificates) {
    if (certificates.isEmpty()) {
      return NONE;
    }
    SslContextBuilder client =
        SslContextBuilder.forClient()
            .trustManager(Pem.parse(certificates))
            .endpointIdentificationAlgorithm("HTTPS");
    return new Tls(certificates, build(client), null);
  }

  /**
   * For a driver, which no authority knows. If TLS is on, it makes a certificate for its host and
   * adds it to the trusted ones, which it then hands to its own tasks.
   */
  public Tls selfSigned(String host) {
    if (client == null) {
      return this;
    }
    SelfSigned own = SelfSigned.create(host);
    String certificate = Pem.certificate(own.certificate());
    return new Tls(trusted + certificate, client, showing(certificate, own.key()));
  }

  /** Certificates in PEM, none of them secret. Empty without TLS. */
  public String trusted() {
    return trusted;
  }

  /** What this server shows, for its HTTP port. */
  public Optional<SSLContext> jdkContext() {
    return Optional.ofNullable(server).map(context -> ((JdkSslContext) context).context());
  }

  void secureClient(Channel channel, Address to) {
    if (client != null) {
      SslHandler handler = client.newHandler(channel.alloc(), to.getHost(), to.getPort());
      secure(channel, patient(handler));
    }
  }

  void secureServer(Channel channel) {
    if (server != null) {
      secure(channel, new Required(server));
    }
  }

  /** Why trying again would not help, if that is what the error means. */
  static Optional<String> refusal(Throwable error) {
    for (Throwable cause = error; cause != null; cause = cause.getCause()) {
      if (cause instanceof NotSslRecordException) {
        return Optional.of("it does not use TLS, but tls.trust is set here");
      }
      if (cause instanceof CertificateException) {
        return Optional.of("its certificate does not pass tls.trust: " + cause.getMessage());
      }
    }
    return Optional.empty();
  }

  private static void secure(Channel channel, ChannelHandler cipher) {
    channel
        .config()
        .setRecvByteBufAllocator(new AdaptiveRecvByteBufAllocator(1024, 4096, LARGEST_READ));
    channel.pipeline().addLast(cipher, new PacedWrites());
  }

  /** Connections count their own time, in a way that a pause of this process does not upset. */
  private static SslHandler patient(SslHandler handler) {
    handler.setHandshakeTimeoutMillis(0);
    return handler;
  }

  private static SslContext showing(String chain, PrivateKey key) {
    return build(SslContextBuilder.forServer(key, Pem.parse(chain)));
  }

  private static SslContext build(SslContextBuilder builder) {
    try {
      return builder.sslProvider(SslProvider.JDK).protocols("TLSv1.3").ciphers(CIPHERS).build();
    } catch (SSLException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  /** Tells a client without TLS what it lacks, in a frame that it can read. */
  private static final class Required extends OptionalSslHandler {
    Required(SslContext context) {
      super(context);
    }

    @Override
    protected SslHandler newSslHandler(ChannelHandlerContext context, SslContext ssl) {
      return patient(ssl.newHandler(context.alloc()));
    }

    @Override
    protected ChannelHandler newNonSslHandler(ChannelHandlerContext unused) {
      return new ChannelInboundHandlerAdapter() {
        @Override
        public void channelRead(ChannelHandlerContext context, Object bytes) {
          ReferenceCountUtil.release(bytes);
          throw new CisternException(ErrorCode.DENIED, "it requires TLS, so set tls.trust");
        }
      };
    }
  }
}
