package dev.cistern.core.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

final class BufferPoolTest {
  @Property(seed = "1")
  void aFootprintWastesAtMostAQuarter(@ForAll @IntRange(max = 1 << 30) int length) {
    assertThat(BufferPool.footprint(length)).isBetween(length, length + Math.max(1024, length / 4));
  }

  @Property(seed = "1", tries = 30)
  void useIsCountedExactlyAndLentBuffersNeverShareMemory(@ForAll long seed) {
    Random random = new Random(seed);
    AtomicInteger releases = new AtomicInteger();
    try (BufferPool pool = new BufferPool(random.nextInt(200_000), releases::incrementAndGet)) {
      List<ByteBuf> lent = new ArrayList<>();
      List<byte[]> contents = new ArrayList<>();
      int allocations = 0;
      while (allocations < 100 || !lent.isEmpty()) {
        if (allocations < 100 && (lent.isEmpty() || random.nextInt(5) < 3)) {
          byte[] bytes = new byte[random.nextInt(1 << random.nextInt(17))];
          random.nextBytes(bytes);
          lent.add(pool.allocate(bytes.length).writeBytes(bytes));
          contents.add(bytes);
          allocations++;
        } else {
          int victim = random.nextInt(lent.size());
          assertThat(ByteBufUtil.getBytes(lent.get(victim))).isEqualTo(contents.remove(victim));
          lent.remove(victim).release();
        }
        assertThat(pool.used())
            .isEqualTo(
                contents.stream().mapToLong(bytes -> BufferPool.footprint(bytes.length)).sum());
      }
      assertThat(releases).hasValue(allocations);
    }
  }

  @Test
  void aSliceKeepsItsBufferLent() {
    BufferPool pool = new BufferPool(0);
    ByteBuf buffer = pool.allocate(2048).writeLong(42);
    ByteBuf slice = buffer.retainedSlice();
    buffer.release();

    assertThat(pool.used()).isEqualTo(2048);
    assertThat(slice.readLong()).isEqualTo(42);
    slice.release();
    assertThat(pool.used()).isZero();
  }

  @Test
  void memoryIsReusedAndABufferCannotGrow() {
    try (BufferPool pool = new BufferPool(1 << 20)) {
      pool.allocate(2000).writeLong(0x1234_5678_9abc_def0L).release();
      ByteBuf again = pool.allocate(1500);

      assertThat(again.getLong(0)).isEqualTo(0x1234_5678_9abc_def0L);
      assertThatThrownBy(() -> again.writeZero(1501)).isInstanceOf(IndexOutOfBoundsException.class);
      again.release();
    }
  }

  @Test
  void idleMemoryPastTheCapacityGoesBackToTheSystem() {
    long before = directMemory();
    BufferPool pool = new BufferPool(32 << 20);
    Stream.generate(() -> pool.allocate(16 << 20)).limit(6).toList().forEach(ByteBuf::release);

    assertThat(directMemory() - before).isBetween(24L << 20, 40L << 20);
    pool.close();
    assertThat(directMemory() - before).isLessThan(8 << 20);
  }

  private static long directMemory() {
    return ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
        .mapToLong(BufferPoolMXBean::getMemoryUsed)
        .sum();
  }
}
