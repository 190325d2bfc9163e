package dev.cistern.testkit.fakes;

import com.google.protobuf.MessageLite;
import dev.cistern.core.memory.BufferPool;
import dev.cistern.core.model.Addresses;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.rpc.Answer;
import dev.cistern.core.rpc.Network;
import dev.cistern.core.rpc.Principal;
import dev.cistern.core.rpc.Reply;
import dev.cistern.core.rpc.Rpc;
import dev.cistern.core.time.Scheduler.Timer;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.ErrorCode;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Delays, loses, repeats and damages messages between nodes. */
public final class FakeNetwork {
  private static final Duration SILENCE = Duration.ofSeconds(10);

  /** The chance of each kind of mishap, for each message. */
  public double faultRate;

  /** Hears of each call that a server has answered, whether or not the answer arrives. */
  public Consumer<Exchange> observer = exchange -> {};

  private final World world;
  private final BufferPool scratch;
  private final Map<Address, Node> nodes = new HashMap<>();
  private final Map<Lane, Connection> connections = new HashMap<>();
  private final Set<Call<?>> open = new LinkedHashSet<>();

  /** A request with its body, and the response. */
  public record Exchange(Node server, MessageLite request, ByteBuf body, MessageLite response) {}

  private record Lane(Node from, Node to, Rpc.Lane lane) {}

  private static final class Connection {
    long lastArrival;
    // As on a socket, a body that waits for memory holds up the requests behind it.
    CompletableFuture<?> admitted = CompletableFuture.completedFuture(null);
  }

  public FakeNetwork(World world, BufferPool scratch) {
    this.world = world;
    this.scratch = scratch;
  }

  /** Starts a process at an address, in place of any earlier one. */
  public Node start(String host, Principal principal) {
    Node node = new Node(world, Addresses.of(host, 1), principal);
    nodes.put(node.address, node);
    return node;
  }

  public void crash(Node node) {
    node.crashed = true;
    List.copyOf(open).stream().filter(call -> call.to == node).forEach(Call::lose);
  }

  public Network from(Node sender, BufferPool pool) {
    return new Network() {
      @Override
      public <Q extends MessageLite, R extends MessageLite> CompletableFuture<Reply<R>> send(
          Address address, Rpc<Q, R> rpc, Q request, ByteBuf body) {
        Node to = Objects.requireNonNull(nodes.get(address));
        Call<R> call = new Call<>(sender, to, rpc, request, take(body), pool);
        Connection connection =
            connections.computeIfAbsent(new Lane(sender, to, rpc.lane()), lane -> new Connection());
        connection.lastArrival =
            Math.max(connection.lastArrival, world.nanoTime() + world.upTo(3).toNanos());
        Duration delay = Duration.ofNanos(connection.lastArrival - world.nanoTime());
        world.schedule(delay, () -> call.deliver(connection));
        if (world.chance(faultRate)) {
          // As from an old connection: late, out of order, and with nobody left to answer.
          Call<R> repeat = new Call<>(sender, to, rpc, request, call.body, pool);
          repeat.reply.cancel(false);
          world.schedule(delay.plus(world.upTo(200)), () -> repeat.deliver(new Connection()));
        }
        return call.reply;
      }
    };
  }

  private static byte[] take(ByteBuf buffer) {
    byte[] bytes = ByteBufUtil.getBytes(buffer);
    buffer.release();
    return bytes;
  }

  private byte[] perhapsDamaged(byte[] bytes) {
    if (bytes.length == 0 || !world.chance(faultRate)) {
      return bytes;
    }
    byte[] copy = bytes.clone();
    world.flipBit(copy);
    return copy;
  }

  private final class Call<R extends MessageLite> {
    final CompletableFuture<Reply<R>> reply = new CompletableFuture<>();
    final Node to;
    final byte[] body;
    private final Node from;
    private final Rpc<?, R> rpc;
    private final MessageLite request;
    private final BufferPool pool;
    private final Timer timeout;

    Call(Node from, Node to, Rpc<?, R> rpc, MessageLite request, byte[] body, BufferPool pool) {
      this.from = from;
      this.to = to;
      this.rpc = rpc;
      this.request = request;
      this.body = body;
      this.pool = pool;
      this.timeout = from.schedule(rpc.timeout(), this::lose);
      open.add(this);
    }

    void deliver(Connection connection) {
      if (passes()) {
        connection.admitted =
            connection
                .admitted
                .thenCompose(previous -> admit())
                .handle(
                    (room, error) ->
                        (error == null
                                ? dispatch(room)
                                : CompletableFuture.<Answer<?>>failedFuture(error))
                            .whenComplete(this::answer));
      }
    }

    void lose() {
      finish(
          () -> {
            throw new CisternException(ErrorCode.UNREACHABLE, "The connection broke");
          });
    }

    private CompletableFuture<ByteBuf> admit() {
      return body.length == 0
          ? CompletableFuture.completedFuture(Unpooled.EMPTY_BUFFER)
          : to.admission.of(from.principal).admit(body.length);
    }

    /** Bytes take a while to arrive, so a handler never runs inside the code that freed memory. */
    private CompletableFuture<Answer<?>> dispatch(ByteBuf room) {
      room.writeBytes(perhapsDamaged(body));
      return to.after(Duration.ZERO)
          .thenCompose(
              arrived ->
                  to.router
                      .dispatch(from.principal, rpc.id(), request.toByteArray(), room)
                      .thenApply(answer -> answer));
    }

    private void answer(Answer<?> answer, @Nullable Throwable error) {
      if (error != null) {
        CisternException failure = CisternException.of(error);
        if (failure.code() == ErrorCode.INTERNAL) {
          world.fail("A handler failed without a code", failure);
        }
        respond(
            () -> {
              throw CisternException.of(failure.toFailure());
            });
        return;
      }
      R message = Rpc.parse(rpc.responses(), answer.message().toByteArray());
      observer.accept(new Exchange(to, request, Unpooled.wrappedBuffer(body), message));
      try {
        byte[] bytes = perhapsDamaged(take(answer.body().gather(scratch)));
        respond(() -> new Reply<>(message, pool.allocate(bytes.length).writeBytes(bytes)));
      } catch (IOException e) {
        lose();
      } catch (RuntimeException e) {
        world.fail("An answer could not be sent", e);
      }
    }

    private void respond(Supplier<Reply<R>> outcome) {
      if (passes()) {
        finish(outcome);
      }
    }

    /** Whether a message gets through now. If not, the caller learns of it sooner or later. */
    private boolean passes() {
      if (from.cutOff || to.isSilent()) {
        from.schedule(SILENCE, this::lose);
        return false;
      }
      if (to.crashed || world.chance(faultRate)) {
        lose();
        return false;
      }
      return true;
    }

    private void finish(Supplier<Reply<R>> outcome) {
      open.remove(this);
      timeout.cancel();
      from.schedule(
          world.upTo(3),
          () -> {
            if (!reply.isDone()) {
              reply.completeAsync(outcome, Runnable::run);
            }
          });
    }
  }
}
