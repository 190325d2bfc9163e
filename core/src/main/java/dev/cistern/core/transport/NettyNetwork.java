package dev.cistern.core.transport;

import com.google.protobuf.MessageLite;
import dev.cistern.core.memory.BufferPool;
import dev.cistern.core.model.Addresses;
import dev.cistern.core.model.CisternException;
import dev.cistern.core.rpc.Network;
import dev.cistern.core.rpc.Reply;
import dev.cistern.core.rpc.Rpc;
import dev.cistern.core.wire.Address;
import dev.cistern.core.wire.ErrorCode;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Calls over TCP, on one connection for each address and lane, opened when first needed. */
public final class NettyNetwork implements Network, AutoCloseable {
  /** A live server sends something every second, however busy it is. */
  public static final Duration DEFAULT_SILENCE_LIMIT = Duration.ofSeconds(10);

  private final Credential credential;
  private final BufferPool pool;
  private final Duration silenceLimit;
  private final Tls tls;
  private final EventLoops loops;
  // A look-up can block, which a network thread must not.
  private final ExecutorService resolver =
      Executors.newCachedThreadPool(new DefaultThreadFactory("cistern-resolver", true));
  private final Map<Route, Link> links = new ConcurrentHashMap<>();
  private volatile boolean closed;

  private record Route(Address address, Rpc.Lane lane) {}

  private record Link(EventLoop loop, ClientConnection connection) {}

  /**
   * Starts no thread and opens no connection yet.
   *
   * @param pool where the bodies of replies are put
   * @param silenceLimit after how long without a byte a server counts as unreachable
   */
  public NettyNetwork(
      Credential credential, BufferPool pool, int threads, Duration silenceLimit, Tls tls) {
    this.tls = tls;
    this.credential = credential;
    this.pool = pool;
    this.silenceLimit = silenceLimit;
    this.loops = new EventLoops("cistern-client", threads);
  }

  public NettyNetwork(Credential credential, BufferPool pool, int threads, Duration silenceLimit) {
    this(credential, pool, threads, silenceLimit, Tls.NONE);
  }

  /** For control calls alone. */
  public NettyNetwork(Credential credential, Tls tls) {
    this(credential, new BufferPool(0), 1, DEFAULT_SILENCE_LIMIT, tls);
  }

  public NettyNetwork(Credential credential) {
    this(credential, Tls.NONE);
  }

  @Override
  public <Q extends MessageLite, R extends MessageLite> CompletableFuture<Reply<R>> send(
      Address to, Rpc<Q, R> rpc, Q request, ByteBuf body) {
    ClientConnection.Call<R> call = new ClientConnection.Call<>(rpc, request, body);
    try {
      Link link = link(new Route(to, rpc.lane()));
      EventLoops.queue(
          link.loop(),
          () -> link.connection().submit(call),
          () -> call.fail(unreachable(to, "this client has closed")));
    } catch (RuntimeException e) {
      call.fail(unreachable(to, closed ? "this client has closed" : e.toString()));
    }
    return call.reply;
  }

  @Override
  public void close() {
    synchronized (links) {
      closed = true;
    }
    loops.stop();
    resolver.shutdownNow();
  }

  private Link link(Route route) {
    Link link = links.get(route);
    if (link != null && !link.connection().hasFailed()) {
      return link;
    }
    synchronized (links) {
      links.values().removeIf(old -> old.connection().hasFailed());
      return links.computeIfAbsent(route, unused -> connect(route.address()));
    }
  }

  private Link connect(Address to) {
    if (closed) {
      throw new IllegalStateException("this client has closed");
    }
    Channel channel = new NioSocketChannel();
    channel.config().setConnectTimeoutMillis((int) silenceLimit.toMillis());
    ClientConnection connection =
        new ClientConnection(channel, Addresses.text(to), credential, pool, silenceLimit);
    tls.secureClient(channel, to);
    channel.pipeline().addLast(connection);
    EventLoop loop = loops.group().next();
    loop.register(channel);
    loops.own(channel);
    // Also covers a connection that is still being made when the loops stop.
    channel
        .closeFuture()
        .addListener(
            unused -> {
              if (closed) {
                connection.fail(ErrorCode.UNREACHABLE, "this client has closed");
              }
            });
    CompletableFuture.supplyAsync(() -> new InetSocketAddress(to.getHost(), to.getPort()), resolver)
        .whenCompleteAsync(
            (address, error) -> {
              if (error != null || address.isUnresolved()) {
                connection.fail(ErrorCode.UNREACHABLE, "no such host is known");
              } else {
                dial(channel, address, connection);
              }
            },
            loop);
    return new Link(loop, connection);
  }

  private static void dial(Channel channel, InetSocketAddress to, ClientConnection connection) {
    channel
        .connect(to)
        .addListener(
            connected -> {
              Throwable error = connected.cause();
              if (error != null) {
                Throwable root = error.getCause() == null ? error : error.getCause();
                connection.fail(ErrorCode.UNREACHABLE, String.valueOf(root.getMessage()));
              }
            });
  }

  private static CisternException unreachable(Address to, String reason) {
    return new CisternException(
        ErrorCode.UNREACHABLE, "Cannot reach " + Addresses.text(to) + ": " + reason);
  }
}
