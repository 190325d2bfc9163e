package dev.cistern.core.transport;

import dev.cistern.core.model.CisternException;
import dev.cistern.core.rpc.Answer;
import dev.cistern.core.rpc.Principal;
import dev.cistern.core.rpc.Router;
import dev.cistern.core.transport.FramePrefix.Kind;
import dev.cistern.core.transport.Handshake.Side;
import dev.cistern.core.wire.Empty;
import dev.cistern.core.wire.ErrorCode;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import java.io.IOException;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The server's end of one connection: the handshake, then requests. */
final class ServerConnection extends FrameReader {
  private static final Logger LOG = LoggerFactory.getLogger(ServerConnection.class);
  private static final int MAX_OPEN_CALLS = 1024;
  // Clients that stall are dropped, since their half-sent or unread frames hold memory.
  private static final int MAX_STALLED_TICKS = 30;

  private final Credential credential;
  private final Router router;
  private @Nullable Handshake handshake;
  private @Nullable Principal caller;
  private int openCalls;
  private int stalledTicks;
  private long lastBacklog;

  ServerConnection(Channel channel, Credential credential, Router router, Admission admission) {
    super(channel, admission);
    this.credential = credential;
    this.router = router;
  }

  @Override
  public void channelActive(ChannelHandlerContext context) {
    EventLoops.tickWhileOpen(channel, this::tick);
  }

  @Override
  public void channelWritabilityChanged(ChannelHandlerContext context) {
    stalledTicks = 0;
    drain();
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable error) {
    if (error.getCause() instanceof SSLException refusal) {
      LOG.warn("TLS with {} failed: {}", channel.remoteAddress(), refusal.getMessage());
    } else if (!(error instanceof IOException)) {
      CisternException failure = CisternException.of(error);
      LOG.warn("Closing the connection from {}: {}", channel.remoteAddress(), failure.getMessage());
      FramePrefix.send(channel, Kind.FAILURE, 0, failure.toFailure());
    }
    channel.close();
  }

  @Override
  boolean wantsFrames() {
    return openCalls < MAX_OPEN_CALLS && channel.isWritable();
  }

  @Override
  void onFrame(FramePrefix prefix, byte[] message, ByteBuf body) {
    if (prefix.kind() != (caller == null ? Kind.HANDSHAKE : Kind.REQUEST)) {
      body.release();
      throw new CisternException(ErrorCode.INVALID, "a " + prefix.kind() + " frame is out of turn");
    }
    if (caller == null) {
      shakeHands(message);
      return;
    }
    openCalls++;
    router
        .dispatch(caller, prefix.rpc(), message, body)
        .whenComplete(
            (answer, error) ->
                EventLoops.run(
                    channel.eventLoop(),
                    () -> respond(prefix.call(), answer, error),
                    () -> discard(answer)));
  }

  @Override
  void onRefused(FramePrefix prefix, CisternException reason) {
    FramePrefix.send(channel, Kind.FAILURE, prefix.call(), reason.toFailure());
  }

  private void shakeHands(byte[] message) {
    if (handshake == null) {
      handshake = Handshake.accept(credential, message);
      FramePrefix.send(channel, Kind.HANDSHAKE, 0, handshake.challenge());
    } else {
      handshake.check(Side.CLIENT, message);
      caller = handshake.credential().principal();
      trust(MAX_REQUEST_BYTES);
      admitFor(caller);
      FramePrefix.send(channel, Kind.HANDSHAKE, 0, handshake.proof(Side.SERVER));
    }
  }

  private void respond(int call, Answer<?> answer, @Nullable Throwable thrown) {
    Throwable error =
        thrown == null ? checkSize(answer.message(), answer.body(), MAX_RESPONSE_BYTES) : thrown;
    if (error == null) {
      FramePrefix.send(channel, Kind.RESPONSE, 0, call, answer.message(), answer.body());
    } else {
      discard(answer);
      CisternException failure = CisternException.of(error);
      if (failure.code() == ErrorCode.INTERNAL) {
        LOG.error("A call from {} failed", channel.remoteAddress(), failure);
      }
      FramePrefix.send(channel, Kind.FAILURE, call, failure.toFailure());
    }
    openCalls--;
    drain();
  }

  private static void discard(@Nullable Answer<?> answer) {
    if (answer != null) {
      answer.body().release();
    }
  }

  private void tick() {
    long backlog = channel.bytesBeforeWritable();
    boolean silent = !takeHeard() && awaitsRestOfFrame();
    boolean deaf = backlog > 0 && backlog == lastBacklog;
    lastBacklog = backlog;
    stalledTicks = caller == null || silent || deaf ? stalledTicks + 1 : 0;
    if (stalledTicks > MAX_STALLED_TICKS) {
      channel.close();
    } else if (caller != null && backlog == 0) {
      FramePrefix.send(channel, Kind.PULSE, 0, Empty.getDefaultInstance());
    }
  }
}
