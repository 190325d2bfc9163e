package dev.cistern.flink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.flink.runtime.event.AbstractEvent;
import org.apache.flink.runtime.io.network.api.CancelCheckpointMarker;
import org.apache.flink.runtime.io.network.buffer.Buffer;
import org.apache.flink.runtime.io.network.partition.consumer.BufferOrEvent;
import org.apache.flink.runtime.io.network.partition.consumer.InputGate;

/** Records as text. An event stands among them as its class's name, or as a marker's number. */
final class Records {
  private Records() {}

  static ByteBuffer of(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    return ByteBuffer.allocate(Integer.BYTES + bytes.length).putInt(bytes.length).put(bytes).flip();
  }

  /** Reads and closes a gate, and returns what each channel brought. */
  static List<List<String>> drain(InputGate gate) throws Exception {
    List<List<String>> channels = new ArrayList<>();
    List<ByteArrayOutputStream> partial = new ArrayList<>();
    for (int i = 0; i < gate.getNumberOfInputChannels(); i++) {
      channels.add(new ArrayList<>());
      partial.add(new ByteArrayOutputStream());
    }
    try (gate) {
      for (Optional<BufferOrEvent> got = gate.getNext(); got.isPresent(); got = gate.getNext()) {
        BufferOrEvent next = got.get();
        int channel = next.getChannelInfo().getInputChannelIdx();
        if (next.isEvent()) {
          assertThat(partial.get(channel).size()).as("bytes of a record before an event").isZero();
          channels.get(channel).add(name(next.getEvent()));
        } else {
          Buffer buffer = next.getBuffer();
          byte[] bytes = new byte[buffer.getSize()];
          buffer.getNioBufferReadable().get(bytes);
          buffer.recycleBuffer();
          partial.get(channel).writeBytes(bytes);
          takeWhole(partial.get(channel), channels.get(channel));
        }
        assertThat(next.moreAvailable()).isEqualTo(!gate.isFinished());
      }
      assertThat(gate.getAvailableFuture()).isDone();
    }
    return channels;
  }

  private static void takeWhole(ByteArrayOutputStream partial, List<String> records) {
    ByteBuffer bytes = ByteBuffer.wrap(partial.toByteArray());
    while (bytes.remaining() >= Integer.BYTES
        && bytes.remaining() - Integer.BYTES >= bytes.getInt(bytes.position())) {
      byte[] text = new byte[bytes.getInt()];
      bytes.get(text);
      records.add(new String(text, UTF_8));
    }
    partial.reset();
    partial.write(bytes.array(), bytes.position(), bytes.remaining());
  }

  private static String name(AbstractEvent event) {
    return event instanceof CancelCheckpointMarker marker
        ? "marker " + marker.getCheckpointId()
        : event.getClass().getSimpleName();
  }
}
