package dev.cistern.core.transport;

import dev.cistern.core.rpc.Body;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.channel.FileRegion;
import io.netty.channel.PendingWriteQueue;
import io.netty.util.concurrent.PromiseNotifier;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;

/**
 * Feeds TLS one piece at a time, the next when the socket has taken the last. TLS encrypts all that
 * it is given at once, and cannot send a file, so it would otherwise copy every waiting body.
 */
final class PacedWrites extends ChannelDuplexHandler {
  private static final int PIECE_BYTES = 128 << 10;

  // What waits here counts towards the channel's backlog.
  @SuppressWarnings("NullAway.Init") // It needs the event loop, which comes before any other call.
  private PendingWriteQueue waiting;

  private boolean sending;
  private boolean pumping;

  @Override
  public void handlerAdded(ChannelHandlerContext context) {
    waiting = new PendingWriteQueue(context);
  }

  @Override
  public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
    // A view, since progress is kept in its reader index.
    waiting.add(message instanceof ByteBuf bytes ? bytes.slice() : message, promise);
  }

  @Override
  public void flush(ChannelHandlerContext context) {
    if (pumping) {
      return;
    }
    pumping = true;
    try {
      while (!sending && !waiting.isEmpty()) {
        sendPiece(context);
      }
    } catch (IOException | RuntimeException e) {
      fail(context, e);
    } finally {
      pumping = false;
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    waiting.removeAndFailAll(new ClosedChannelException());
    context.fireChannelInactive();
  }

  @Override
  public void handlerRemoved(ChannelHandlerContext context) {
    waiting.removeAndFailAll(new ClosedChannelException());
  }

  private void sendPiece(ChannelHandlerContext context) throws IOException {
    sending = true;
    ChannelFuture written = context.newSucceededFuture();
    int room = PIECE_BYTES;
    while (room > 0 && !waiting.isEmpty()) {
      Object message = waiting.current();
      ByteBuf piece;
      boolean finished;
      if (message instanceof FileRegion region) {
        piece = read(context, region, room);
        finished = region.transferred() == region.count();
      } else {
        ByteBuf bytes = (ByteBuf) message;
        piece = bytes.readRetainedSlice(Math.min(room, bytes.readableBytes()));
        finished = !bytes.isReadable();
      }
      room -= piece.readableBytes();
      written = context.write(piece);
      // Last, since removing can make the channel writable, and so bring more writes.
      if (finished && !waiting.isEmpty()) {
        ChannelPromise promise = waiting.remove();
        written.addListener(new PromiseNotifier<>(false, promise));
      }
    }
    context.flush();
    written.addListener(
        result -> {
          sending = false;
          if (result.isSuccess()) {
            flush(context);
          } else {
            fail(context, result.cause());
          }
        });
  }

  private static ByteBuf read(ChannelHandlerContext context, FileRegion region, int room)
      throws IOException {
    int length = (int) Math.min(room, region.count() - region.transferred());
    ByteBuf piece = context.alloc().ioBuffer(length, length);
    try {
      Body.copy(region, piece);
      return piece.retain();
    } finally {
      piece.release();
    }
  }

  private void fail(ChannelHandlerContext context, Throwable error) {
    context.close();
    waiting.removeAndFailAll(error);
  }
}
