package dev.cistern.flink;

import dev.cistern.flink.Session.Edge;
import dev.cistern.flink.Session.Output;
import dev.cistern.flink.descriptor.CisternDescriptor;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a session of its own. */
abstract class SessionTest {
  static final String END = "EndOfPartitionEvent";

  Session session;

  @BeforeEach
  void start(@TempDir Path dir) throws Exception {
    session = new Session(dir);
  }

  @AfterEach
  void stop() throws Exception {
    session.close();
  }

  /** A finished attempt with one record in each subpartition. */
  CisternDescriptor produce(Edge edge, int producer, String... records) throws IOException {
    Output output = session.open(edge, producer, records.length);
    for (int i = 0; i < records.length; i++) {
      output.writer().emitRecord(Records.of(records[i]), i);
    }
    output.writer().finish();
    return output.descriptor();
  }
}
