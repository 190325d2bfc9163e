package dev.cistern.storage.hdfs;

import static dev.cistern.testkit.MiniHdfs.Feature.HIGH_AVAILABILITY;
import static dev.cistern.testkit.MiniHdfs.Feature.KERBEROS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cistern.core.settings.SettingException;
import dev.cistern.core.store.Store;
import dev.cistern.testkit.MiniHdfs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The contract with Kerberos, through an HA name service. */
class SecureHdfsStoreTest extends HdfsContract {
  private static UserGroupInformation hostUser;

  @BeforeAll
  static void startHdfs(@TempDir Path temp) throws IOException {
    hdfs = MiniHdfs.start(temp, KERBEROS, HIGH_AVAILABILITY);
    System.setProperty("java.security.krb5.conf", hdfs.krb5Conf().toString());
    hostUser = UserGroupInformation.getLoginUser();
  }

  @Test
  void leavesTheLoginUserOfTheHostAlone() throws IOException {
    putSmall("a/x");
    assertThat(UserGroupInformation.getLoginUser()).isSameAs(hostUser);
    assertThat(hostUser.hasKerberosCredentials()).isFalse();
  }

  @Test
  void followsAFailover() throws IOException {
    assertThat(hdfs.storeUri()).startsWith("hdfs://cistern-ha/");
    putSmall("a/before");
    hdfs.failOver();
    putSmall("a/after");
    assertThat(keys("a/")).containsExactly("a/after", "a/before");
  }

  @Test
  void outlivesItsTicket() throws Exception {
    putSmall("a/before");
    Thread.sleep((MiniHdfs.TICKET_SECONDS + 1) * 1000L);
    putSmall("a/after");
    assertThat(keys("a/")).containsExactly("a/after", "a/before");
  }

  @Test
  void withoutAKeytabAccessIsDenied() throws IOException {
    try (Store anonymous = open(Map.of("hdfs.principal", "", "hdfs.keytab", ""))) {
      assertThatThrownBy(anonymous::check)
          .isInstanceOf(SettingException.class)
          .hasMessageContainingAll("denied", "KERBEROS", "cistern.store", "cistern.hdfs.keytab");
    }
  }

  @Test
  void aFailedLoginNamesTheSettings() {
    assertThatThrownBy(() -> open(Map.of("hdfs.principal", "stranger@CISTERN.TEST")))
        .isInstanceOf(SettingException.class)
        .hasMessageContainingAll("login", "cistern.hdfs.principal", "cistern.hdfs.keytab");
    assertThatThrownBy(() -> open(Map.of("hdfs.keytab", hdfs.confDir() + "/none")))
        .isInstanceOf(SettingException.class)
        .hasMessage("cistern.hdfs.keytab does not name a readable file.");
  }
}
