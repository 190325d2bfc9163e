package dev.cistern.testkit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.Collections;
import java.util.Map;

/** An authority, and a certificate that it has signed for loopback, made by the JDK's keytool. */
public final class Certificates {
  private static final String PASSWORD = "throwaway";

  private Certificates() {}

  /** Writes the files into a folder, and returns the {@code tls.*} settings that name them. */
  public static Map<String, String> forLoopback(Path folder)
      throws IOException, InterruptedException {
    Path store = Files.createDirectories(folder).resolve("keys.p12").toAbsolutePath();
    generate(store, "authority", "-ext", "bc:c");
    generate(store, "server", "-signer", "authority", "-ext", "san=ip:127.0.0.1,dns:localhost");
    try {
      KeyStore keys = KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray());
      return Map.of(
          "tls.trust",
              pem(
                  store.resolveSibling("authority.pem"),
                  "CERTIFICATE",
                  keys.getCertificate("authority").getEncoded()),
          "tls.certificate",
              pem(
                  store.resolveSibling("server.pem"),
                  "CERTIFICATE",
                  keys.getCertificate("server").getEncoded()),
          "tls.key",
              pem(
                  store.resolveSibling("server.key"),
                  "PRIVATE KEY",
                  keys.getKey("server", PASSWORD.toCharArray()).getEncoded()));
    } catch (GeneralSecurityException e) {
      throw new IOException("Cannot read " + store, e);
    }
  }

  private static void generate(Path store, String name, String... options)
      throws IOException, InterruptedException {
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    ProcessBuilder command =
        new ProcessBuilder(
            keytool,
            "-J-XX:TieredStopAtLevel=1",
            "-genkeypair",
            "-keyalg",
            "EC",
            "-alias",
            name,
            "-dname",
            "CN=" + name,
            "-keystore",
            store.toString(),
            "-storepass",
            PASSWORD);
    Collections.addAll(command.command(), options);
    Path log = store.resolveSibling(name + ".log");
    if (command.redirectErrorStream(true).redirectOutput(log.toFile()).start().waitFor() != 0) {
      throw new IOException("keytool failed: " + Files.readString(log));
    }
  }

  private static String pem(Path file, String label, byte[] encoded) throws IOException {
    String text = Base64.getMimeEncoder().encodeToString(encoded);
    return Files.writeString(
            file, "-----BEGIN %s-----\n%s\n-----END %s-----\n".formatted(label, text, label))
        .toString();
  }
}
