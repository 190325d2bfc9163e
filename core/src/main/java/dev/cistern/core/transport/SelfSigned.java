package dev.cistern.core.transport;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.util.NetUtil;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.Signature;
import java.util.Arrays;
import java.util.HexFormat;

/**
 * A fresh key, and an X.509 certificate that names one host and can sign no other. Java has no
 * public way to write one, and a library for it would be larger than the rest of a client.
 */
final class SelfSigned {
  private static final int INTEGER = 0x02;
  private static final int BIT_STRING = 0x03;
  private static final int OCTET_STRING = 0x04;
  private static final int UTF8_STRING = 0x0c;
  private static final int UTC_TIME = 0x17;
  private static final int GENERALIZED_TIME = 0x18;
  private static final int SEQUENCE = 0x30;
  private static final int SET = 0x31;
  private static final int DNS_NAME = 0x82;
  private static final int IP_ADDRESS = 0x87;
  private static final int EXTENSIONS = 0xa3;

  private static final byte[] VERSION_3 = hex("a003020102");
  private static final byte[] ECDSA_WITH_SHA256 = hex("300a06082a8648ce3d040302");
  private static final byte[] COMMON_NAME = hex("0603550403");
  private static final byte[] ALTERNATIVE_NAME = hex("0603551d11");

  private final PrivateKey key;
  private final byte[] certificate;

  private SelfSigned(PrivateKey key, byte[] certificate) {
    this.key = key;
    this.certificate = certificate;
  }

  static SelfSigned create(String host) {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(256);
      KeyPair keys = generator.generateKeyPair();
      byte[] claims = claims(host, keys.getPublic().getEncoded());
      Signature signer = Signature.getInstance("SHA256withECDSA");
      signer.initSign(keys.getPrivate());
      signer.update(claims);
      byte[] signature = der(BIT_STRING, new byte[1], signer.sign());
      return new SelfSigned(keys.getPrivate(), der(SEQUENCE, claims, ECDSA_WITH_SHA256, signature));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("This Java runtime cannot sign with ECDSA", e);
    }
  }

  PrivateKey key() {
    return key;
  }

  byte[] certificate() {
    return certificate.clone();
  }

  /** It never expires, since it dies with the process, and clocks may differ. */
  private static byte[] claims(String host, byte[] publicKey) {
    byte[] name =
        der(
            SEQUENCE,
            der(SET, der(SEQUENCE, COMMON_NAME, der(UTF8_STRING, ascii("Cistern driver")))));
    byte[] address = NetUtil.createByteArrayFromIpAddressString(host);
    byte[] hosts =
        der(SEQUENCE, address == null ? der(DNS_NAME, ascii(host)) : der(IP_ADDRESS, address));
    return der(
        SEQUENCE,
        VERSION_3,
        der(INTEGER, BigInteger.ONE.toByteArray()),
        ECDSA_WITH_SHA256,
        name,
        der(
            SEQUENCE,
            der(UTC_TIME, ascii("700101000000Z")),
            der(GENERALIZED_TIME, ascii("99991231235959Z"))),
        name,
        publicKey,
        der(EXTENSIONS, der(SEQUENCE, der(SEQUENCE, ALTERNATIVE_NAME, der(OCTET_STRING, hosts)))));
  }

  /** A tag, the length of the parts, which is under 64 KiB, and the parts. */
  private static byte[] der(int tag, byte[]... parts) {
    int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(tag);
    if (length > 0xff) {
      out.write(0x82);
      out.write(length >> 8);
    } else if (length > 0x7f) {
      out.write(0x81);
    }
    out.write(length);
    Arrays.stream(parts).forEach(out::writeBytes);
    return out.toByteArray();
  }

  private static byte[] ascii(String text) {
    return text.getBytes(US_ASCII);
  }

  private static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits);
  }
}
