package dev.cistern.core.transport;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.MessageLite;
import dev.cistern.core.model.Addresses;
import dev.cistern.core.transport.FramePrefix.Kind;
import dev.cistern.core.transport.Handshake.Side;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.Challenge;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.Failure;
import dev.cistern.core.wire.Hello;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** One end of a connection on a plain socket, free to break the protocol. */
final class RawPeer implements AutoCloseable {
  private final Socket socket;

  @SuppressWarnings("ArrayRecordComponent") // Frames are never compared.
  record Frame(FramePrefix prefix, byte[] message) {}

  private RawPeer(Socket socket) throws IOException {
    this.socket = socket;
    socket.setSoTimeout(30_000);
    socket.setTcpNoDelay(true);
  }

  static RawPeer connect(Address to) throws IOException {
    return new RawPeer(new Socket(InetAddress.getLoopbackAddress(), to.getPort()));
  }

  static RawPeer connectTrusted(Address to) throws IOException {
    RawPeer peer = connect(to);
    Hello hello = Handshake.hello(Loopback.SERVER.principal());
    peer.send(Kind.HANDSHAKE, hello);
    Handshake handshake =
        new Handshake(Loopback.SERVER, hello, Challenge.parseFrom(peer.receive().message()));
    peer.send(Kind.HANDSHAKE, handshake.proof(Side.CLIENT));
    handshake.check(Side.SERVER, peer.receive().message());
    return peer;
  }

  static ServerSocket listen() throws IOException {
    ServerSocket listener = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
    listener.setSoTimeout(30_000);
    return listener;
  }

  static Address addressOf(ServerSocket listener) {
    return Addresses.of(Loopback.HOST, listener.getLocalPort());
  }

  /** Plays a server that holds this credential, and does not check the client's proof. */
  static RawPeer accept(ServerSocket listener, Credential credential) throws IOException {
    RawPeer peer = new RawPeer(listener.accept());
    Handshake handshake = Handshake.accept(credential, peer.receive().message());
    peer.send(Kind.HANDSHAKE, handshake.challenge());
    peer.receive();
    peer.send(Kind.HANDSHAKE, handshake.proof(Side.SERVER));
    return peer;
  }

  /** A frame up to its body. */
  static byte[] head(Kind kind, int call, MessageLite message, int bodyLength) {
    byte[] bytes = message.toByteArray();
    FramePrefix prefix =
        new FramePrefix(
            kind, Loopback.ECHO.id(), call, bytes.length, bodyLength, FramePrefix.crc(bytes));
    return ByteBuffer.allocate(FramePrefix.BYTES + bytes.length)
        .put(prefix.toBytes())
        .put(bytes)
        .array();
  }

  void send(Kind kind, MessageLite message) throws IOException {
    write(head(kind, 0, message, 0));
  }

  void write(byte... bytes) throws IOException {
    socket.getOutputStream().write(bytes);
  }

  byte[] read(int length) throws IOException {
    return socket.getInputStream().readNBytes(length);
  }

  /** The next frame that is not a pulse, up to its body. */
  Frame receive() throws IOException {
    FramePrefix prefix = FramePrefix.parse(read(FramePrefix.BYTES));
    byte[] message = read(prefix.messageLength());
    return prefix.kind() == Kind.PULSE ? receive() : new Frame(prefix, message);
  }

  /** Expects to be told why the connection ends, and then the end. */
  String assertDropped(ErrorCode expected) throws IOException {
    Frame last = receive();
    assertThat(last.prefix().kind()).isEqualTo(Kind.FAILURE);
    Failure failure = Failure.parseFrom(last.message());
    assertThat(failure.getCode()).isEqualTo(expected);
    assertThat(read(1)).isEmpty();
    return failure.getMessage();
  }

  /** Stops sending, and reads until the other end closes too. */
  List<ErrorCode> failuresUntilEnd() throws IOException {
    socket.shutdownOutput();
    List<ErrorCode> codes = new ArrayList<>();
    for (byte[] next = read(FramePrefix.BYTES); next.length > 0; next = read(FramePrefix.BYTES)) {
      FramePrefix prefix = FramePrefix.parse(next);
      byte[] message = read(prefix.messageLength());
      read(prefix.bodyLength());
      if (prefix.kind() == Kind.FAILURE) {
        codes.add(Failure.parseFrom(message).getCode());
      }
    }
    return codes;
  }

  void reset() throws IOException {
    socket.setSoLinger(true, 0);
    socket.close();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
