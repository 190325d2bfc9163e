package dev.cistern.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Stores are found on a class path that has a plug-in added, or the SDKs taken away. */
class ClassPathTest {
  private static final List<String> CLASS_PATH =
      Arrays.asList(System.getProperty("java.class.path").split(File.pathSeparator, -1));

  @TempDir Path temp;

  @Test
  void aJarAddsAStoreThatGetsItsOwnSettings() throws Exception {
    Map<String, String> settings = Map.of("store", "vault://one", "vault.home", temp.toString());
    assertThatThrownBy(new WriteOneObject(settings)::call)
        .hasMessageContaining("Unknown setting vault.home");

    List<String> withPlugin = new ArrayList<>(CLASS_PATH);
    withPlugin.add(buildPlugin().toString());
    assertThat(writeOneObject(withPlugin, settings)).isEqualTo(1);
    assertThat(temp.resolve("one/a/x")).hasBinaryContent(new byte[] {42});
    assertThatThrownBy(() -> writeOneObject(withPlugin, Map.of("vault.hom", "x")))
        .hasMessageContaining("Did you mean vault.home?");
  }

  @Test
  void theProvidersLoadWithoutTheirSdks() throws Exception {
    List<String> bare =
        CLASS_PATH.stream().filter(jar -> !jar.matches(".*(hadoop-client|awssdk).*")).toList();
    assertThat(writeOneObject(bare, Map.of("store", temp.toUri().toString()))).isEqualTo(1);
    assertThatThrownBy(() -> writeOneObject(bare, Map.of("store", "hdfs://127.0.0.1:1/dir")))
        .hasMessageContainingAll("Hadoop is not on the class path", "hadoop-client-runtime");
  }

  @Test
  void theAwsSdkHasOneHttpClient() {
    assertThat(CLASS_PATH)
        .filteredOn(jar -> jar.matches(".*awssdk.*-client-\\d.*"))
        .singleElement()
        .asString()
        .contains("apache5-client");
  }

  private Path buildPlugin() throws IOException {
    Path source = temp.resolve("VaultProvider.java");
    try (var text = getClass().getResourceAsStream("/plugin/VaultProvider.java")) {
      Files.copy(text, source);
    }
    Path classes = temp.resolve("classes");
    Files.writeString(
        Files.createDirectories(classes.resolve("META-INF/services"))
            .resolve("dev.cistern.core.store.StoreProvider"),
        "com.example.VaultProvider\n");
    Path jar = temp.resolve("vault.jar");
    run("javac", "-cp", String.join(File.pathSeparator, CLASS_PATH), "-d", classes, source);
    run("jar", "--create", "--file", jar, "-C", classes, ".");
    return jar;
  }

  private static void run(String tool, Object... arguments) {
    String[] words = Arrays.stream(arguments).map(Object::toString).toArray(String[]::new);
    assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, words))
        .isZero();
  }

  private static Object writeOneObject(List<String> classPath, Map<String, String> settings)
      throws Exception {
    List<URL> urls = new ArrayList<>();
    for (String entry : classPath) {
      urls.add(Path.of(entry).toUri().toURL());
    }
    try (URLClassLoader isolated =
        new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      return isolated
          .loadClass(WriteOneObject.class.getName())
          .asSubclass(Callable.class)
          .getConstructor(Map.class)
          .newInstance(settings)
          .call();
    }
  }
}
