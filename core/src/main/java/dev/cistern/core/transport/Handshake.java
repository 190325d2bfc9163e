package dev.cistern.core.transport;

import com.google.protobuf.ByteString;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.rpc.Principal;
import dev.cistern.core.rpc.Rpc;
import dev.cistern.core.wire.Challenge;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.Hello;
import dev.cistern.core.wire.Proof;
import java.security.MessageDigest;
import java.security.SecureRandom;

/**
 * What both ends know after Hello and Challenge. Each then proves that it holds the client's key,
 * the client first, so that a stranger gets nothing from a server to guess the secret against.
 */
record Handshake(Credential credential, Hello hello, Challenge challenge) {
  static final int PROTOCOL_VERSION = 1;

  private static final int NONCE_BYTES = 16;
  private static final SecureRandom RANDOM = new SecureRandom();

  enum Side {
    CLIENT,
    SERVER
  }

  static Hello hello(Principal principal) {
    Hello.Builder hello = Hello.newBuilder().setProtocolVersion(PROTOCOL_VERSION).setNonce(nonce());
    if (principal instanceof Principal.Application application) {
      hello.setApplication(application.id());
    } else if (principal instanceof Principal.Tenant tenant) {
      hello.setTenant(tenant.name()).setTenantKey(tenant.key());
    }
    return hello.build();
  }

  /** The server's side, on receiving a Hello. */
  static Handshake accept(Credential own, byte[] message) {
    Hello hello = Rpc.parse(Hello.parser(), message);
    if (hello.getProtocolVersion() != PROTOCOL_VERSION) {
      throw new CisternException(
          ErrorCode.DENIED,
          "the client speaks protocol version %d, and the server version %d"
              .formatted(hello.getProtocolVersion(), PROTOCOL_VERSION));
    }
    Credential expected = own.derive(claimedIn(hello)).orElseThrow(Handshake::wrongSecret);
    return new Handshake(expected, hello, Challenge.newBuilder().setNonce(nonce()).build());
  }

  Proof proof(Side side) {
    byte[] mac = credential.sign(side.name(), hello.toByteArray(), challenge.toByteArray());
    return Proof.newBuilder().setMac(ByteString.copyFrom(mac)).build();
  }

  void check(Side side, byte[] message) {
    byte[] given = Rpc.parse(Proof.parser(), message).getMac().toByteArray();
    if (!MessageDigest.isEqual(given, proof(side).getMac().toByteArray())) {
      throw wrongSecret();
    }
  }

  private static Principal claimedIn(Hello hello) {
    if (hello.hasApplication()) {
      return new Principal.Application(hello.getApplication());
    }
    return hello.getTenant().isEmpty()
        ? new Principal.Server()
        : new Principal.Tenant(hello.getTenant(), hello.getTenantKey());
  }

  private static CisternException wrongSecret() {
    return new CisternException(ErrorCode.DENIED, "the two ends have different secrets");
  }

  private static ByteString nonce() {
    byte[] nonce = new byte[NONCE_BYTES];
    RANDOM.nextBytes(nonce);
    return ByteString.copyFrom(nonce);
  }
}
