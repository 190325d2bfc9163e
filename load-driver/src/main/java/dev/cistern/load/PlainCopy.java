package dev.cistern.load;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.EOFException;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;

/** The least that a server could do: a socket into a file and back, with no check or regrouping. */
final class PlainCopy {
  private static final int BUFFER_BYTES = 256 << 10;

  private PlainCopy() {}

  /** The calling thread is the server. */
  static Cost.Round run(Path path, long bytes, ExecutorService clients) throws Exception {
    try (ServerSocketChannel listener =
            ServerSocketChannel.open()
                .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        SocketChannel client = SocketChannel.open(listener.getLocalAddress());
        SocketChannel server = listener.accept();
        FileChannel file = FileChannel.open(path, CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE)) {
      return new Cost.Round(
          serve(
              clients.submit(() -> send(client, bytes)),
              () -> receive(server, bytes, full -> writeAll(file, full))),
          serve(
              clients.submit(() -> receive(client, bytes, full -> {})),
              () -> sendFile(file, server)));
    }
  }

  private interface Sink {
    void take(ByteBuffer bytes) throws IOException;
  }

  private static Cost serve(Future<Long> client, Callable<Long> server) throws Exception {
    return Cost.of(
        ManagementFactory.getThreadMXBean()::getCurrentThreadCpuTime,
        () -> Math.min(server.call(), client.get()));
  }

  private static long send(SocketChannel to, long bytes) throws IOException {
    ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER_BYTES);
    for (long left = bytes; left > 0; left -= BUFFER_BYTES) {
      writeAll(to, buffer.clear().limit((int) Math.min(left, BUFFER_BYTES)));
    }
    return bytes;
  }

  private static long receive(SocketChannel from, long bytes, Sink sink) throws IOException {
    ByteBuffer buffer = ByteBuffer.allocateDirect(BUFFER_BYTES);
    for (long left = bytes; left > 0; left -= buffer.limit()) {
      if (from.read(buffer.clear()) < 0) {
        throw new EOFException();
      }
      sink.take(buffer.flip());
    }
    return bytes;
  }

  private static long sendFile(FileChannel file, SocketChannel to) throws IOException {
    long size = file.size();
    for (long sent = 0; sent < size; ) {
      sent += file.transferTo(sent, size - sent, to);
    }
    return size;
  }

  private static void writeAll(WritableByteChannel to, ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      to.write(bytes);
    }
  }
}
