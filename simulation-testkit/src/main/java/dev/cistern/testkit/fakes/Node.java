package dev.cistern.testkit.fakes;

import dev.cistern.core.rpc.Principal;
import dev.cistern.core.rpc.Router;
import dev.cistern.core.time.Scheduler;
import dev.cistern.core.transport.Admission;
import dev.cistern.core.wire.Address;
import java.time.Duration;
import java.util.concurrent.Executor;

/** One run of one process. Once it has crashed, none of its timers or tasks runs again. */
public final class Node implements Scheduler, Executor {
  public final Address address;
  public final Principal principal;
  public Router router = new Router();
  public Admission admission = Admission.NO_BODIES;
  public boolean crashed;
  public boolean cutOff;
  private long pausedUntil;
  private final World world;

  public Node(World world, Address address, Principal principal) {
    this.world = world;
    this.address = address;
    this.principal = principal;
  }

  @Override
  public long nanoTime() {
    return world.nanoTime();
  }

  @Override
  public Timer schedule(Duration delay, Runnable task) {
    Task due = new Task(task);
    due.timer = world.schedule(delay, due);
    return () -> due.timer.cancel();
  }

  /** Like SIGSTOP: nothing runs and nothing is answered, and then all that is due runs at once. */
  public void pause(Duration time) {
    pausedUntil = Math.max(pausedUntil, nanoTime() + time.toNanos());
  }

  public boolean isSilent() {
    return cutOff || nanoTime() < pausedUntil;
  }

  /** Like a thread pool: tasks take a while, and overtake each other. */
  @Override
  public void execute(Runnable task) {
    schedule(world.upTo(world.chance(0.02) ? 500 : 5), task);
  }

  private final class Task implements Runnable {
    private final Runnable work;
    private Timer timer = () -> {};

    Task(Runnable work) {
      this.work = work;
    }

    @Override
    public void run() {
      if (nanoTime() < pausedUntil) {
        timer = world.schedule(Duration.ofNanos(pausedUntil - nanoTime()), this);
      } else if (!crashed) {
        work.run();
      }
    }
  }
}
