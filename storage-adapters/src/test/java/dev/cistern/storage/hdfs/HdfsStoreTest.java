package dev.cistern.storage.hdfs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.core.settings.SettingException;
import dev.cistern.core.settings.Settings;
import dev.cistern.core.store.Content;
import dev.cistern.core.store.Store;
import dev.cistern.core.store.Stores;
import dev.cistern.testkit.Contents;
import dev.cistern.testkit.MiniHdfs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HdfsStoreTest extends HdfsContract {
  @AutoClose static FileSystem admin;

  @BeforeAll
  static void startHdfs(@TempDir Path temp) throws IOException {
    hdfs = MiniHdfs.start(temp);
    admin = FileSystem.newInstance(URI.create(hdfs.storeUri()), new Configuration());
  }

  @Test
  void needsNoHadoopConfiguration() throws IOException {
    try (Store plain = Stores.open(Settings.of(hdfs.settings())).orElseThrow()) {
      plain.put(folder + "/x", Contents.of(new byte[3]));
    }
    assertThat(keys("")).containsExactly("x");
  }

  @Test
  void leavesNoEmptyFolderAndNoUpload() throws IOException {
    putSmall("a/b/c/x", "a/b/c/x", "e/f/g/z");
    Content interrupting =
        Contents.withStepAt(5, new byte[10], () -> Thread.currentThread().interrupt());
    assertThatIOException().isThrownBy(() -> store().put("h/i/x", interrupting));
    Thread.interrupted();
    store().delete(List.of("a/b/c/x"));
    store().deletePrefix("e/f/");
    assertThat(admin.listStatus(path(""))).isEmpty();
  }

  @Test
  void aRootThatHasGoneIsAnError() throws IOException {
    admin.delete(path(""), true);
    assertThatThrownBy(() -> Contents.read(store(), "a/x", 0, 1))
        .isExactlyInstanceOf(IOException.class);
    assertThatIOException().isThrownBy(() -> store().list("a/")).withMessageContaining("missing");
  }

  @Test
  void checkNamesAFileThatIsInTheWay() throws IOException {
    putSmall("file");
    try (Store blocked = open(Map.of("store", path("file").toString()))) {
      assertThatThrownBy(blocked::check)
          .isInstanceOf(SettingException.class)
          .hasMessageContainingAll("is not a folder", "cistern.store");
    }
  }

  @Test
  void aNameNodeThatIsDownIsNotBlamedOnASetting() throws IOException {
    try (Socket deaf = new Socket()) {
      deaf.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      try (Store down = open(Map.of("store", "hdfs://127.0.0.1:" + deaf.getLocalPort() + "/x"))) {
        assertThatIOException()
            .isThrownBy(down::check)
            .withMessageContainingAll("Connection refused", "cistern.store");
      }
    }
  }

  @Test
  void refusesAKeytabThatWouldBeIgnored(@TempDir Path temp) throws IOException {
    String keytab = Files.createFile(temp.resolve("keytab")).toString();
    assertThatThrownBy(() -> open(Map.of("hdfs.principal", "me", "hdfs.keytab", keytab)))
        .isInstanceOf(SettingException.class)
        .hasMessageContainingAll("cistern.hdfs.keytab", "does not turn Kerberos on");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"hdfs:dir", "hdfs://127.0.0.1:port/dir", "hdfs://127.0.0.1:1", "hdfs:///a:b"})
  void refusesAMalformedUri(String uri) {
    assertThatThrownBy(() -> open(Map.of("store", uri)))
        .isInstanceOf(SettingException.class)
        .hasMessageContainingAll(uri, "cistern.store", "hdfs://host:port/dir");
  }

  private org.apache.hadoop.fs.Path path(String key) {
    return new org.apache.hadoop.fs.Path(hdfs.storeUri() + "/" + folder + "/" + key);
  }
}
