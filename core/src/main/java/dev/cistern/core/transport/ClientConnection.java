package dev.cistern.core.transport;

import com.google.protobuf.MessageLite;
import dev.cistern.core.memory.BufferPool;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.rpc.Body;
import dev.cistern.core.rpc.Reply;
import dev.cistern.core.rpc.Rpc;
import dev.cistern.core.transport.FramePrefix.Kind;
import dev.cistern.core.transport.Handshake.Side;
import dev.cistern.core.wire.Challenge;
import dev.cistern.core.wire.ErrorCode;
import dev.cistern.core.wire.Failure;
import dev.cistern.core.wire.Hello;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The client's end of one connection. Calls wait here until the handshake is done. */
final class ClientConnection extends FrameReader {
  private static final int MAX_IDLE_TICKS = 300;

  private final String peer;
  private final Credential credential;
  private final Hello hello;
  private final Duration silenceLimit;
  private final ArrayDeque<Call<?>> unsent = new ArrayDeque<>();
  private final Map<Integer, Call<?>> open = new HashMap<>();
  private @Nullable Handshake handshake;
  private volatile @Nullable CisternException failure;
  private boolean trusted;
  private int lastCall;
  // Ticks, not a clock, so that a pause of this process is not blamed on the server.
  private long ticks;
  private int silentTicks;
  private int idleTicks;

  ClientConnection(
      Channel channel, String peer, Credential credential, BufferPool pool, Duration silenceLimit) {
    super(channel, length -> CompletableFuture.completedFuture(length).thenApply(pool::allocate));
    this.peer = peer;
    this.credential = credential;
    this.hello = Handshake.hello(credential.principal());
    this.silenceLimit = silenceLimit;
  }

  /** One request, which owns its body until it is sent. */
  static final class Call<R extends MessageLite> {
    final CompletableFuture<Reply<R>> reply = new CompletableFuture<>();
    private final Rpc<?, R> rpc;
    private final MessageLite request;
    private final Body body;
    private long deadline;

    Call(Rpc<?, R> rpc, MessageLite request, ByteBuf body) {
      this.rpc = rpc;
      this.request = request;
      this.body = new Body().add(body);
    }

    void fail(CisternException error) {
      body.release();
      reply.completeExceptionally(error);
    }

    private void complete(byte[] message, ByteBuf received) {
      try {
        reply.complete(new Reply<>(Rpc.parse(rpc.responses(), message), received));
      } catch (CisternException e) {
        received.release();
        fail(e);
      }
    }
  }

  boolean hasFailed() {
    return failure != null;
  }

  void submit(Call<?> call) {
    CisternException error =
        failure == null ? checkSize(call.request, call.body, MAX_REQUEST_BYTES) : failure;
    idleTicks = 0;
    if (error != null) {
      call.fail(error);
    } else if (trusted) {
      write(call);
    } else {
      unsent.add(call);
    }
  }

  /** Fails every call, now and from now on. */
  void fail(ErrorCode code, String reason) {
    if (failure != null) {
      return;
    }
    String verb = code == ErrorCode.DENIED ? "Refused by " : "Cannot reach ";
    CisternException error = new CisternException(code, verb + peer + ": " + reason);
    failure = error;
    stopReading();
    if (channel.isRegistered()) {
      channel.close();
    }
    unsent.addAll(open.values());
    open.clear();
    while (!unsent.isEmpty()) {
      unsent.remove().fail(error);
    }
  }

  @Override
  public void channelActive(ChannelHandlerContext context) {
    EventLoops.tickWhileOpen(channel, this::tick);
    FramePrefix.send(channel, Kind.HANDSHAKE, 0, hello);
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    fail(ErrorCode.UNREACHABLE, "the connection closed");
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable error) {
    Tls.refusal(error).ifPresent(reason -> fail(ErrorCode.DENIED, reason));
    boolean denied = CisternException.of(error).code() == ErrorCode.DENIED;
    fail(denied ? ErrorCode.DENIED : ErrorCode.UNREACHABLE, String.valueOf(error.getMessage()));
  }

  @Override
  void onFrame(FramePrefix prefix, byte[] message, ByteBuf body) {
    Call<?> call = prefix.kind() == Kind.RESPONSE ? open.remove(prefix.call()) : null;
    if (call != null) {
      call.complete(message, body);
      return;
    }
    body.release();
    if (prefix.kind() == Kind.FAILURE) {
      CisternException reason = CisternException.of(Rpc.parse(Failure.parser(), message));
      if (prefix.call() == 0) {
        throw reason;
      }
      onRefused(prefix, reason);
    } else if (prefix.kind() == Kind.HANDSHAKE && !trusted) {
      shakeHands(message);
    }
  }

  @Override
  void onRefused(FramePrefix prefix, CisternException reason) {
    Call<?> call = open.remove(prefix.call());
    if (call != null) {
      call.fail(reason);
    }
  }

  private void shakeHands(byte[] message) {
    if (handshake == null) {
      handshake = new Handshake(credential, hello, Rpc.parse(Challenge.parser(), message));
      FramePrefix.send(channel, Kind.HANDSHAKE, 0, handshake.proof(Side.CLIENT));
      return;
    }
    handshake.check(Side.SERVER, message);
    trust(MAX_RESPONSE_BYTES);
    trusted = true;
    while (!unsent.isEmpty()) {
      write(unsent.remove());
    }
  }

  private void write(Call<?> call) {
    lastCall = lastCall == Integer.MAX_VALUE ? 1 : lastCall + 1;
    call.deadline = ticks + EventLoops.ticksIn(call.rpc.timeout());
    open.put(lastCall, call);
    FramePrefix.send(channel, Kind.REQUEST, call.rpc.id(), lastCall, call.request, call.body);
  }

  private void tick() {
    ticks++;
    silentTicks = takeHeard() && trusted ? 0 : silentTicks + 1;
    idleTicks = open.isEmpty() ? idleTicks + 1 : 0;
    if (silentTicks > EventLoops.ticksIn(silenceLimit)) {
      fail(ErrorCode.UNREACHABLE, "it has been silent for " + silenceLimit.toSeconds() + " s");
    } else if (idleTicks > MAX_IDLE_TICKS) {
      fail(ErrorCode.UNREACHABLE, "the connection was idle");
    }
    List<Integer> late =
        open.entrySet().stream()
            .filter(call -> call.getValue().deadline < ticks)
            .map(Map.Entry::getKey)
            .toList();
    for (int id : late) {
      Call<?> call = open.remove(id);
      if (call != null) {
        String text = peer + " did not answer in " + call.rpc.timeout().toSeconds() + " s";
        call.fail(new CisternException(ErrorCode.UNREACHABLE, text));
      }
    }
  }
}
