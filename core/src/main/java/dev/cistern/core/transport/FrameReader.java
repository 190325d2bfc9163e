package dev.cistern.core.transport;

import com.google.protobuf.MessageLite;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.rpc.Body;
import dev.cistern.core.rpc.Principal;
import dev.cistern.core.wire.ErrorCode;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;
import io.netty.util.ReferenceCountUtil;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a connection's bytes into frames. A body is read from the socket straight into the buffer
 * that will keep it. Everything here runs on the channel's thread.
 */
abstract class FrameReader extends ChannelInboundHandlerAdapter {
  static final int MAX_REQUEST_BYTES = 4 << 20;
  static final int MAX_RESPONSE_BYTES = 64 << 20;
  static final int MAX_BODY_BYTES = 1 << 30;

  private static final int MAX_HANDSHAKE_BYTES = 1024;
  private static final int READ_BYTES = 16 << 10;

  private enum State {
    PREFIX,
    MESSAGE,
    ADMISSION,
    BODY,
    SKIP,
    CLOSED
  }

  protected final Channel channel;
  private Admission admission;
  private final ArrayDeque<ByteBuf> input = new ArrayDeque<>();
  private final byte[] prefixBytes = new byte[FramePrefix.BYTES];
  private State state = State.PREFIX;
  private byte[] message = new byte[0];
  private @Nullable FramePrefix prefix;
  private ByteBuf body = Unpooled.EMPTY_BUFFER;
  private @Nullable ByteBuf window;
  private int missing = FramePrefix.BYTES;
  private int maxMessageBytes = MAX_HANDSHAKE_BYTES;
  private int maxBodyBytes;
  private boolean draining;
  private boolean heard;

  FrameReader(Channel channel, Admission admission) {
    this.channel = channel;
    this.admission = admission;
  }

  /** Takes over the body. Throwing closes the connection. */
  abstract void onFrame(FramePrefix prefix, byte[] message, ByteBuf body);

  /** The frame's body found no memory, and is being skipped. */
  abstract void onRefused(FramePrefix prefix, CisternException reason);

  /** Whether more frames are welcome now. Call {@link #drain} when this turns true. */
  boolean wantsFrames() {
    return true;
  }

  /** Lifts the tight limits that hold until the other end has proved who it is. */
  final void trust(int messageLimit) {
    maxMessageBytes = messageLimit;
    maxBodyBytes = MAX_BODY_BYTES;
  }

  /** From now on, bodies get memory as this caller's. A tenant's secret gives no right to any. */
  final void admitFor(Principal caller) {
    admission = caller instanceof Principal.Tenant ? Admission.NO_BODIES : admission.of(caller);
  }

  /** Why the other end would drop the connection over this frame, or null if it would take it. */
  static @Nullable CisternException checkSize(MessageLite message, Body body, int messageLimit) {
    boolean fits = message.getSerializedSize() <= messageLimit && body.length() <= MAX_BODY_BYTES;
    return fits ? null : overLimit(messageLimit, MAX_BODY_BYTES);
  }

  private static CisternException overLimit(int messageLimit, int bodyLimit) {
    return new CisternException(
        ErrorCode.INVALID,
        "a frame is over the limit of %d bytes of message and %d of body"
            .formatted(messageLimit, bodyLimit));
  }

  /** Whether any byte has come since the last call. */
  final boolean takeHeard() {
    boolean result = heard;
    heard = false;
    return result;
  }

  /** Whether a frame has begun, and only the other end can finish it. */
  final boolean awaitsRestOfFrame() {
    return state == State.MESSAGE || state == State.BODY || state == State.SKIP;
  }

  @Override
  public final void handlerAdded(ChannelHandlerContext context) {
    // Behind TLS, what the socket holds is not yet the body.
    if (context.pipeline().first() == this) {
      channel.config().setRecvByteBufAllocator(new IntoBody());
    }
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Equal contents would not make it the window.
  public final void channelRead(ChannelHandlerContext context, Object received) {
    ByteBuf bytes = (ByteBuf) received;
    heard = true;
    if (bytes == window) {
      window = null;
      body.writerIndex(body.writerIndex() + bytes.readableBytes());
      missing -= bytes.readableBytes();
      bytes.release();
    } else if (state == State.CLOSED) {
      bytes.release();
    } else {
      input.add(bytes);
    }
    drain();
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    stopReading();
  }

  final void stopReading() {
    state = State.CLOSED;
    input.forEach(ByteBuf::release);
    input.clear();
    takeBody().release();
  }

  final void drain() {
    if (draining) {
      return;
    }
    draining = true;
    try {
      while (!isPaused() && (missing == 0 || !input.isEmpty())) {
        if (missing == 0) {
          advance();
        } else {
          consume(input.element());
        }
      }
      channel.config().setAutoRead(!isPaused());
    } catch (RuntimeException e) {
      stopReading();
      channel.pipeline().fireExceptionCaught(e);
    } finally {
      draining = false;
    }
  }

  private boolean isPaused() {
    return state == State.CLOSED
        || state == State.ADMISSION
        || (state == State.PREFIX && !wantsFrames());
  }

  private void consume(ByteBuf bytes) {
    int count = Math.min(missing, bytes.readableBytes());
    switch (state) {
      case PREFIX -> bytes.readBytes(prefixBytes, prefixBytes.length - missing, count);
      case MESSAGE -> bytes.readBytes(message, message.length - missing, count);
      case BODY -> body.writeBytes(bytes, count);
      default -> bytes.skipBytes(count);
    }
    missing -= count;
    if (!bytes.isReadable()) {
      input.remove().release();
    }
  }

  private void advance() {
    if (state == State.PREFIX) {
      startMessage(FramePrefix.parse(prefixBytes));
      return;
    }
    FramePrefix frame = Objects.requireNonNull(prefix);
    if (state == State.MESSAGE && FramePrefix.crc(message) != frame.messageCrc()) {
      throw new CisternException(ErrorCode.CORRUPT, "a message fails its checksum");
    }
    if (state == State.MESSAGE && frame.bodyLength() > 0) {
      awaitAdmission(frame);
      return;
    }
    boolean skipped = state == State.SKIP;
    expect(State.PREFIX, FramePrefix.BYTES);
    if (!skipped) {
      onFrame(frame, message, takeBody());
    }
  }

  private void startMessage(FramePrefix frame) {
    if (Integer.compareUnsigned(frame.messageLength(), maxMessageBytes) > 0
        || Integer.compareUnsigned(frame.bodyLength(), maxBodyBytes) > 0) {
      throw overLimit(maxMessageBytes, maxBodyBytes);
    }
    prefix = frame;
    message = new byte[frame.messageLength()];
    expect(State.MESSAGE, message.length);
  }

  private void awaitAdmission(FramePrefix frame) {
    state = State.ADMISSION;
    CompletableFuture<ByteBuf> room = admission.admit(frame.bodyLength());
    if (room.isDone()) {
      room.whenComplete((buffer, error) -> admitted(frame, buffer, error));
    } else {
      room.whenComplete(
          (buffer, error) ->
              EventLoops.queue(
                  channel.eventLoop(),
                  () -> admitted(frame, buffer, error),
                  () -> ReferenceCountUtil.release(buffer)));
    }
  }

  private void admitted(FramePrefix frame, ByteBuf buffer, @Nullable Throwable error) {
    if (state == State.CLOSED) {
      if (error == null) {
        buffer.release();
      }
    } else if (error == null) {
      body = buffer;
      expect(State.BODY, frame.bodyLength());
    } else {
      expect(State.SKIP, frame.bodyLength());
      onRefused(frame, CisternException.of(error));
    }
    drain();
  }

  private void expect(State next, int bytes) {
    state = next;
    missing = bytes;
  }

  private ByteBuf takeBody() {
    ByteBuf taken = body;
    body = Unpooled.EMPTY_BUFFER;
    return taken;
  }

  /** Offers the socket the unfilled part of the body, when a body is what comes next. */
  private final class IntoBody extends DefaultMaxMessagesRecvByteBufAllocator {
    IntoBody() {
      super(16);
    }

    @Override
    public ExtendedHandle newHandle() {
      return new MaxMessageHandle() {
        @Override
        public int guess() {
          return READ_BYTES;
        }

        @Override
        public ByteBuf allocate(ByteBufAllocator allocator) {
          boolean direct = state == State.BODY && input.isEmpty();
          window = direct ? body.retainedSlice(body.writerIndex(), missing).clear() : null;
          return window == null ? allocator.ioBuffer(READ_BYTES) : window;
        }
      };
    }
  }
}
