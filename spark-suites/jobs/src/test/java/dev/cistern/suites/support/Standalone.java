package dev.cistern.suites.support;

import dev.cistern.it.support.Fixtures;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.deploy.master.Master;
import org.apache.spark.deploy.worker.Worker;
import org.apache.spark.rpc.RpcEnv;
import scala.Option;

/**
 * Spark's own cluster manager, with room for one executor process on each of two hosts. Unlike
 * {@code local-cluster} it gives the hosts different names, which speculation needs.
 */
public final class Standalone implements AutoCloseable {
  public static final List<String> HOSTS = List.of("127.0.0.1", "localhost");

  private final Map<String, RpcEnv> hosts = new HashMap<>();
  private final RpcEnv master;
  private final String url;

  public Standalone() throws IOException {
    SparkConf conf = new SparkConf(false).set("spark.master.rest.enabled", "false");
    master = Master.startRpcEnvAndEndpoint(HOSTS.get(0), 0, 0, conf)._1();
    url = master.address().toSparkURL();
    Path home = Fixtures.newFolder("standalone");
    Files.createDirectory(home.resolve("jars"));
    // Only so does a worker take another home than SPARK_HOME.
    System.setProperty("spark.test.home", home.toString());
    System.setProperty("spark.testing", "true");
    try {
      for (String host : HOSTS) {
        String[] masters = {url};
        String work = home.resolve(host).toString();
        hosts.put(
            host,
            Worker.startRpcEnvAndEndpoint(
                host, 0, 0, 1, 1024, masters, work, Option.empty(), conf, Option.empty()));
      }
    } finally {
      System.clearProperty("spark.testing");
    }
  }

  /** From Spark 4 the executors get Cistern's jar as {@code --jars} would send it. */
  public Map<String, String> properties(Map<String, String> more) {
    boolean sendsJar = Versions.sparkIsAtLeast(4);
    Map<Boolean, String> paths =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .collect(
                Collectors.partitioningBy(
                    path -> sendsJar && path.endsWith("cistern-spark.jar"),
                    Collectors.joining(File.pathSeparator)));
    Map<String, String> all = new HashMap<>(more);
    all.put("spark.master", url);
    all.put("spark.jars", paths.get(true));
    all.put("spark.executor.extraClassPath", paths.get(false));
    all.put("spark.executor.extraJavaOptions", "-XX:+UseSerialGC -XX:TieredStopAtLevel=1");
    return all;
  }

  /** Ends the host's executor, and has the master tell the driver that the host is gone. */
  public void lose(String host) {
    stop(hosts.remove(host));
  }

  @Override
  public void close() {
    hosts.values().forEach(Standalone::stop);
    stop(master);
  }

  private static void stop(RpcEnv server) {
    server.shutdown();
    server.awaitTermination();
  }
}
