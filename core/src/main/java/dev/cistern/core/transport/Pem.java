package dev.cistern.core.transport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Certificates and keys as text. Mistakes throw {@link IllegalArgumentException}. */
final class Pem {
  private static final int MAX_FILE_BYTES = 1 << 20;
  private static final Pattern CERTIFICATE = block("CERTIFICATE");
  private static final Pattern KEY = block("PRIVATE KEY");

  private Pem() {}

  /** Only the certificates, so that a key in the same file goes no further. */
  static String certificatesIn(String file) {
    String certificates =
        CERTIFICATE
            .matcher(read(file))
            .results()
            .map(MatchResult::group)
            .collect(Collectors.joining("\n", "", "\n"));
    if (certificates.isBlank() || parse(certificates).isEmpty()) {
      throw new IllegalArgumentException("expected a file with BEGIN CERTIFICATE");
    }
    return certificates;
  }

  /** The key in the file, which must be that of the chain's first certificate. */
  static PrivateKey keyIn(String file, String chain) {
    Matcher block = KEY.matcher(read(file));
    if (!block.find()) {
      throw new IllegalArgumentException(
          "expected a file with BEGIN PRIVATE KEY; 'openssl pkcs8 -topk8 -nocrypt' converts others");
    }
    PublicKey shown = parse(chain).get(0).getPublicKey();
    String mismatch = "it is not the key of tls.certificate";
    try {
      byte[] encoded = Base64.getMimeDecoder().decode(block.group(1));
      PrivateKey key =
          KeyFactory.getInstance(shown.getAlgorithm())
              .generatePrivate(new PKCS8EncodedKeySpec(encoded));
      if (!arePair(key, shown)) {
        throw new IllegalArgumentException(mismatch);
      }
      return key;
    } catch (GeneralSecurityException e) {
      throw new IllegalArgumentException(mismatch, e);
    }
  }

  static List<X509Certificate> parse(String certificates) {
    try {
      return CertificateFactory.getInstance("X.509")
          .generateCertificates(new ByteArrayInputStream(certificates.getBytes(ISO_8859_1)))
          .stream()
          .map(X509Certificate.class::cast)
          .toList();
    } catch (CertificateException e) {
      throw new IllegalArgumentException("a certificate is damaged", e);
    }
  }

  static String certificate(byte[] encoded) {
    return "-----BEGIN CERTIFICATE-----\n"
        + Base64.getMimeEncoder().encodeToString(encoded)
        + "\n-----END CERTIFICATE-----\n";
  }

  private static boolean arePair(PrivateKey key, PublicKey shown) throws GeneralSecurityException {
    Signature signature =
        Signature.getInstance(
            switch (shown.getAlgorithm()) {
              case "RSA" -> "SHA256withRSA";
              case "EC" -> "SHA256withECDSA";
              default -> shown.getAlgorithm();
            });
    signature.initSign(key);
    byte[] signed = signature.sign();
    signature.initVerify(shown);
    return signature.verify(signed);
  }

  private static String read(String file) {
    try (InputStream in = Files.newInputStream(Path.of(file))) {
      byte[] bytes = in.readNBytes(MAX_FILE_BYTES + 1);
      if (bytes.length > MAX_FILE_BYTES) {
        throw new IllegalArgumentException("the file is larger than 1 MiB");
      }
      return new String(bytes, ISO_8859_1);
    } catch (IOException e) {
      throw new IllegalArgumentException("cannot read the file (" + e + ")", e);
    }
  }

  private static Pattern block(String label) {
    return Pattern.compile("-----BEGIN " + label + "-----([^-]+)-----END " + label + "-----");
  }
}
