package dev.cistern.core.transport;

import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;

/** The network threads, as both ends use them. */
final class EventLoops {
  private EventLoops() {}

  static EventLoopGroup start(String name, int threads) {
    return new MultiThreadIoEventLoopGroup(
        threads, new DefaultThreadFactory(name, true), NioIoHandler.newFactory());
  }

  /** Closes every connection of the group. */
  static void stop(EventLoopGroup group) {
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
