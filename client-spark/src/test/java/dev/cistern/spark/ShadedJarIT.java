package dev.cistern.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The jar shares a class path with Spark and with users' jars, and must clash with neither. */
class ShadedJarIT {
  private static final String SERVICES = "META-INF/services/";

  @AutoClose private final ZipFile jar = new ZipFile("target/cistern-spark.jar");

  private final List<String> files =
      jar.stream().filter(entry -> !entry.isDirectory()).map(ZipEntry::getName).toList();

  ShadedJarIT() throws IOException {}

  @Test
  void holdsNoClassOrResourceOutsideItsOwnPackage() {
    assertThat(files)
        .contains("dev/cistern/spark/CisternShuffleManager.class")
        .filteredOn(name -> name.endsWith(".class") || !name.startsWith("META-INF/"))
        .filteredOn(name -> !name.startsWith("dev/cistern/"))
        .isEmpty();
  }

  @Test
  void offersOnlyItsOwnServicesAndHoldsTheirClasses() throws IOException {
    List<String> services = files.stream().filter(name -> name.startsWith(SERVICES)).toList();
    assertThat(services)
        .contains(
            SERVICES + "dev.cistern.core.store.StoreProvider",
            SERVICES + "dev.cistern.shaded.software.amazon.awssdk.http.SdkHttpService")
        .allMatch(name -> name.startsWith(SERVICES + "dev.cistern."));
    for (String service : services) {
      String providers =
          new String(jar.getInputStream(jar.getEntry(service)).readAllBytes(), UTF_8);
      assertThat(providers.lines().filter(line -> !line.isBlank() && !line.startsWith("#")))
          .isNotEmpty()
          .allMatch(provider -> jar.getEntry(provider.replace('.', '/') + ".class") != null);
    }
  }
}
