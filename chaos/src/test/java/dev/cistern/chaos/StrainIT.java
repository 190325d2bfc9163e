package dev.cistern.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cistern.chaos.driver.Outcome;
import dev.cistern.chaos.jobs.Cancellations;
import dev.cistern.chaos.jobs.Exchange;
import dev.cistern.chaos.jobs.Resort;
import dev.cistern.chaos.jobs.SkewedJoin;
import dev.cistern.testkit.spark.Checksum;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Nothing is killed, but tasks are short of memory, retried or cancelled. */
@ExtendWith(Rig.Shared.class)
@Tag("long")
final class StrainIT {
  private static final String EIGHT_TASKS = "local[8,4]";

  private final Rig rig;

  StrainIT(Rig rig) {
    this.rig = rig;
  }

  @Test
  void slotsSplitConstantlyUnderManyProducers() throws IOException {
    rig.prepare(Exchange.UNHELD, Map.of("spark.master", EIGHT_TASKS));
    Rig.Held job = rig.write();
    rig.cluster.awaitOffload();

    assertThat(
            rig.cluster.store().segments().stream()
                .map(object -> Path.of(object.key()).getParent())
                .distinct())
        .as("slots")
        .hasSizeGreaterThan(6);
    job.finishUndisturbed();
  }

  /** Eight tasks, which each read, sort and write 3 MiB, share 9 MiB. */
  @Test
  void writersShareASmallExecutor() throws IOException {
    rig.prepare(
        new Resort(),
        Map.of(
            "spark.master",
            EIGHT_TASKS,
            "spark.memory.fraction",
            "0.02",
            "spark.buffer.pageSize",
            "256k"));

    Rig.assertUndisturbed(rig.run(new Resort()));
  }

  @Test
  void aSliceOfASkewedPartitionIsRetried() throws IOException {
    rig.prepare(new SkewedJoin(false));

    Outcome<Checksum> outcome = rig.run(new SkewedJoin(true));

    assertThat(outcome.failedTasks()).isEqualTo(1);
    assertThat(outcome.reruns()).isEmpty();
  }

  @Test
  void cancelledJobsLeaveNothingBehind() throws IOException {
    rig.prepare(Exchange.UNHELD);
    Rig.assertUndisturbed(rig.run(Exchange.UNHELD));
    Cancellations.Usage baseline = rig.driver().run(new Cancellations(2)).answer();

    Cancellations.Usage after = rig.driver().run(new Cancellations(12)).answer();

    assertThat(after.taskMemory()).isZero();
    assertThat(after.threads()).isBetween(1L, baseline.threads() + Cancellations.POOLED_THREADS);
    assertThat(after.sockets()).isBetween(1L, baseline.sockets());
    assertThat(after.lentBytes()).isZero();
    rig.cluster.awaitEmpty();
    Rig.assertUndisturbed(rig.run(Exchange.UNHELD));
  }
}
