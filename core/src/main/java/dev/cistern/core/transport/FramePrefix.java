package dev.cistern.core.transport;

import com.google.protobuf.MessageLite;
import dev.cistern.core.format.Blocks;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.rpc.Body;
import dev.cistern.core.wire.ErrorCode;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The fixed start of a frame. The message follows it, then the body. */
record FramePrefix(
    Kind kind, int rpc, int call, int messageLength, int bodyLength, int messageCrc) {
  static final int BYTES = 24;

  private static final Kind[] KINDS = Kind.values();

  enum Kind {
    HANDSHAKE(0),
    REQUEST(1),
    RESPONSE(2),
    FAILURE(3),
    /** From a server, to show that it is alive however long a call takes. */
    PULSE(4);

    private final short code;

    Kind(int code) {
      this.code = (short) code;
    }
  }

  static FramePrefix parse(byte[] bytes) {
    ByteBuffer prefix = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    int kind = Short.toUnsignedInt(prefix.getShort(0));
    if (prefix.getInt(20) != Blocks.crc(prefix, 0, 20) || kind >= KINDS.length) {
      throw new CisternException(ErrorCode.CORRUPT, "the bytes received are not a Cistern frame");
    }
    return new FramePrefix(
        KINDS[kind],
        Short.toUnsignedInt(prefix.getShort(2)),
        prefix.getInt(4),
        prefix.getInt(8),
        prefix.getInt(12),
        prefix.getInt(16));
  }

  static int crc(byte[] message) {
    return Blocks.crc(ByteBuffer.wrap(message), 0, message.length);
  }

  /** Sends a frame, taking over the body. Only on the channel's thread, or parts would mingle. */
  static void send(Channel channel, Kind kind, int rpc, int call, MessageLite message, Body body) {
    byte[] bytes = message.toByteArray();
    FramePrefix prefix = new FramePrefix(kind, rpc, call, bytes.length, body.length(), crc(bytes));
    ByteBuf head = channel.alloc().ioBuffer(BYTES + bytes.length);
    closeOnFailure(channel.write(head.writeBytes(prefix.toBytes()).writeBytes(bytes)));
    body.drainTo(part -> closeOnFailure(channel.write(part)));
    channel.flush();
  }

  static void send(Channel channel, Kind kind, int call, MessageLite message) {
    send(channel, kind, 0, call, message, new Body());
  }

  ByteBuffer toBytes() {
    ByteBuffer prefix = ByteBuffer.allocate(BYTES).order(ByteOrder.LITTLE_ENDIAN);
    prefix.putShort(kind.code).putShort((short) rpc).putInt(call);
    prefix.putInt(messageLength).putInt(bodyLength).putInt(messageCrc);
    return prefix.putInt(Blocks.crc(prefix, 0, 20)).flip();
  }

  // Half a frame would make nonsense of all that follows it.
  private static void closeOnFailure(ChannelFuture write) {
    write.addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
  }
}
