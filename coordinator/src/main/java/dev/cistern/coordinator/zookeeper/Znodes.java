package dev.cistern.coordinator.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import dev.cistern.core.model.Ids;
import dev.cistern.core.rpc.Rpc;
import dev.cistern.core.settings.SettingException;
import dev.cistern.core.wire.ApplicationId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.curator.framework.api.ACLProvider;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Stat;

/** Where a cluster keeps its state, who may touch it, and how its values are written. */
record Znodes(String cluster) implements ACLProvider {
  static final String ROOT = "/cistern";

  private static final String VERSION = "v1 ";

  String home() {
    return ROOT + "/" + cluster;
  }

  String election() {
    return home() + "/election";
  }

  String epoch() {
    return home() + "/epoch";
  }

  String rules() {
    return home() + "/rules";
  }

  String leases() {
    return home() + "/leases";
  }

  String tombstones() {
    return home() + "/tombstones";
  }

  String lease(ApplicationId application) {
    return leases() + "/" + Ids.text(application);
  }

  String tombstone(ApplicationId application) {
    return tombstones() + "/" + Ids.text(application);
  }

  static String versioned(String text) {
    return VERSION + text;
  }

  static byte[] value(String text) {
    return versioned(text).getBytes(UTF_8);
  }

  static byte[] value(MessageLite message) {
    return ByteString.copyFromUtf8(VERSION).concat(message.toByteString()).toByteArray();
  }

  static <M> M parse(Parser<M> parser, byte[] value) {
    return Rpc.parse(parser, Arrays.copyOfRange(value, VERSION.length(), value.length));
  }

  /** Every term reads the epoch first, so its version stands for the whole layout. */
  long readEpoch(ZooKeeper session, Stat into) throws KeeperException, InterruptedException {
    byte[] bytes = session.getData(epoch(), false, into);
    String value = bytes == null ? "" : new String(bytes, UTF_8);
    if (!value.matches(VERSION + "\\d{1,18}")) {
      throw new SettingException(
          "%s in ZooKeeper was not written by this version of Cistern. Upgrade, or change the setting cluster."
              .formatted(epoch()));
    }
    return Long.parseLong(value.substring(VERSION.length()));
  }

  void createMissing(ZooKeeper session) throws KeeperException, InterruptedException {
    for (String path :
        List.of(ROOT, home(), election(), leases(), tombstones(), rules(), epoch())) {
      if (session.exists(path, false) == null) {
        byte[] value = path.equals(epoch()) ? value("0") : value("");
        try {
          session.create(path, value, getAclForPath(path), CreateMode.PERSISTENT);
        } catch (KeeperException.NodeExistsException e) {
          // Another coordinator is starting too.
        }
      }
    }
  }

  @Override
  public List<ACL> getDefaultAcl() {
    return ZooDefs.Ids.CREATOR_ALL_ACL;
  }

  /** Clusters with other secrets may add their homes under the root, but not remove this one. */
  @Override
  public List<ACL> getAclForPath(String path) {
    List<ACL> acl = new ArrayList<>(getDefaultAcl());
    if (path.equals(ROOT)) {
      acl.add(new ACL(ZooDefs.Perms.READ | ZooDefs.Perms.CREATE, ZooDefs.Ids.ANYONE_ID_UNSAFE));
    }
    return acl;
  }
}
