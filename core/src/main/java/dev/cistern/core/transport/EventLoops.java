package dev.cistern.core.transport;

import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.ImmediateEventExecutor;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;

/** The network threads, as both ends use them. */
final class EventLoops {
  private final EventLoopGroup group;
  // A loop that is busy when told to stop may end without closing its channels.
  private final ChannelGroup channels =
      new DefaultChannelGroup(ImmediateEventExecutor.INSTANCE, true);

  EventLoops(String name, int threads) {
    group =
        new MultiThreadIoEventLoopGroup(
            threads, new DefaultThreadFactory(name, true), NioIoHandler.newFactory());
  }

  EventLoopGroup group() {
    return group;
  }

  /** Has a registered channel closed by {@link #stop}, at once if that came first. */
  void own(Channel channel) {
    channels.add(channel);
  }

  void stop() {
    channels.close();
    group.shutdownGracefully(0, 2, TimeUnit.SECONDS).awaitUninterruptibly(5, TimeUnit.SECONDS);
  }

  /** Runs a task on the loop, at once if this is its thread. */
  static void run(EventLoop loop, Runnable task, Runnable ifStopped) {
    if (loop.inEventLoop()) {
      task.run();
    } else {
      queue(loop, task, ifStopped);
    }
  }

  /** Runs a task on the loop after those queued before it. */
  static void queue(EventLoop loop, Runnable task, Runnable ifStopped) {
    try {
      loop.execute(task);
    } catch (RejectedExecutionException e) {
      ifStopped.run();
    }
  }

  /** Ticks once a second. */
  static void tickWhileOpen(Channel channel, Runnable tick) {
    Future<?> ticking = channel.eventLoop().scheduleWithFixedDelay(tick, 1, 1, TimeUnit.SECONDS);
    channel.closeFuture().addListener(closed -> ticking.cancel(false));
  }

  static long ticksIn(Duration duration) {
    return duration.toSeconds();
  }
}
