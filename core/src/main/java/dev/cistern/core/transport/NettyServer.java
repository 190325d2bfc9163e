package dev.cistern.core.transport;

import dev.cistern.core.rpc.Router;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/** Listens on one port, and lets only authenticated requests through to a router. */
public final class NettyServer implements AutoCloseable {
  // Past this much unsent data, a connection's further requests wait.
  private static final WriteBufferWaterMark BACKLOG = new WriteBufferWaterMark(4 << 20, 8 << 20);

  private final EventLoops loops;
  private final Channel listener;
  private final CompletableFuture<Service> service;

  private record Service(Credential credential, Router router, Admission admission) {}

  private NettyServer(EventLoops loops, Channel listener, CompletableFuture<Service> service) {
    this.loops = loops;
    this.listener = listener;
    this.service = service;
  }

  /**
   * Takes the port, or any free one if it is 0, so that the service can be built knowing it.
   * Connections wait until {@link #serve}.
   *
   * @throws BindException if the port is in use or the host is not this machine
   */
  public static NettyServer bind(String host, int port, int threads) throws BindException {
    return bind(host, port, threads, Tls.NONE);
  }

  /** With TLS, clients that do not use it are refused. */
  public static NettyServer bind(String host, int port, int threads, Tls tls) throws BindException {
    InetSocketAddress address = new InetSocketAddress(host, port);
    if (address.isUnresolved()) {
      throw new BindException("No such host is known");
    }
    EventLoops loops = new EventLoops("cistern-server", threads);
    CompletableFuture<Service> service = new CompletableFuture<>();
    ChannelFuture bound =
        new ServerBootstrap()
            .group(loops.group())
            .channel(NioServerSocketChannel.class)
            .option(ChannelOption.AUTO_READ, false)
            .childOption(ChannelOption.WRITE_BUFFER_WATER_MARK, BACKLOG)
            .childOption(ChannelOption.SO_KEEPALIVE, true)
            .childHandler(
                new ChannelInitializer<Channel>() {
                  @Override
                  protected void initChannel(Channel channel) {
                    Service ready = service.join();
                    tls.secureServer(channel);
                    channel
                        .pipeline()
                        .addLast(
                            new ServerConnection(
                                channel, ready.credential(), ready.router(), ready.admission()));
                    loops.own(channel);
                  }
                })
            .bind(address)
            .awaitUninterruptibly();
    Throwable error = bound.cause();
    if (error != null) {
      loops.stop();
      throw new BindException(Objects.requireNonNullElse(error.getMessage(), error.toString()));
    }
    loops.own(bound.channel());
    return new NettyServer(loops, bound.channel(), service);
  }

  /** Starts to accept clients whose credentials this one can {@link Credential#derive derive}. */
  public void serve(Credential credential, Router router, Admission admission) {
    service.complete(new Service(credential, router, admission));
    listener.config().setAutoRead(true);
  }

  public int port() {
    return ((InetSocketAddress) listener.localAddress()).getPort();
  }

  @Override
  public void close() {
    loops.stop();
  }
}
