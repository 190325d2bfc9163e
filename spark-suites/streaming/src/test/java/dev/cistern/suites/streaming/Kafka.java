package dev.cistern.suites.streaming;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.testkit.spark.ChildProcess;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringSerializer;

/** A broker in a process of its own, on loopback. */
final class Kafka implements AutoCloseable {
  static final int PARTITIONS = 4;

  private static final String CLASS_PATH = System.getProperty("java.class.path");
  private static final String SETTINGS =
      """
      process.roles=broker,controller
      node.id=1
      listeners=PLAINTEXT://%1$s,CONTROLLER://%2$s
      controller.listener.names=CONTROLLER
      controller.quorum.voters=1@%2$s
      log.dirs=data
      log.cleaner.enable=false
      offsets.topic.replication.factor=1
      offsets.topic.num.partitions=1
      group.initial.rebalance.delay.ms=0
      """;

  private final String address;
  private final ChildProcess broker;
  private final Admin admin;
  private final KafkaProducer<String, String> producer;

  Kafka(Path dir) throws Exception {
    String controller;
    try (var one = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        var other = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      address = "127.0.0.1:" + one.getLocalPort();
      controller = "127.0.0.1:" + other.getLocalPort();
    }
    Files.createDirectories(dir);
    Files.writeString(dir.resolve("kafka.properties"), SETTINGS.formatted(address, controller));
    String id = "--cluster-id=" + Uuid.randomUuid();
    List<String> format =
        List.of("kafka.tools.StorageTool", "format", id, "-c", "kafka.properties");
    try (ChildProcess tool = Jvm.start(dir, "format", CLASS_PATH, format)) {
      assertThat(tool.process().waitFor()).as(tool::output).isZero();
    }
    broker = Jvm.start(dir, "broker", CLASS_PATH, List.of("kafka.Kafka", "kafka.properties"));
    broker.await("Kafka", Duration.ofMinutes(4), () -> broker.output().contains("Server started"));
    Map<String, Object> client = Map.of("bootstrap.servers", address);
    admin = Admin.create(client);
    producer = new KafkaProducer<>(client, new StringSerializer(), new StringSerializer());
  }

  String address() {
    return address;
  }

  void createTopic(String topic) throws Exception {
    admin.createTopics(List.of(new NewTopic(topic, PARTITIONS, (short) 1))).all().get();
  }

  void send(List<ProducerRecord<String, String>> records) throws Exception {
    for (var sent : records.stream().map(producer::send).toList()) {
      sent.get();
    }
  }

  /** How many records the group has committed, over all partitions. */
  long committed(String group) throws Exception {
    return admin
        .listConsumerGroupOffsets(group)
        .partitionsToOffsetAndMetadata()
        .get()
        .values()
        .stream()
        .mapToLong(OffsetAndMetadata::offset)
        .sum();
  }

  @Override
  public void close() {
    producer.close();
    admin.close();
    broker.process().destroyForcibly().onExit().join();
  }
}
