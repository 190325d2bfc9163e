package dev.cistern.cli.admin;

import dev.cistern.core.settings.Setting;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import picocli.CommandLine.Option;

/** The {@code --timeout} option of a command that waits for the cluster. */
final class Timeout {
  private static final Setting<Duration> TIMEOUT = Setting.duration("--timeout", "10m", "1s", "");

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      description = "How long to wait before failing. Default: 10m.")
  String text = "";

  Duration limit() {
    return TIMEOUT.parse(text);
  }

  /** Asks until the answer is as wanted. If time runs out, says what was still lacking. */
  <T> T await(
      Supplier<CompletableFuture<T>> question, Predicate<T> wanted, Function<T, String> lack)
      throws IOException {
    try {
      return ClusterClient.poll(question, wanted, limit()).join();
    } catch (CompletionException e) {
      T last = ClusterClient.await(question.get());
      if (wanted.test(last)) {
        return last;
      }
      if (!(e.getCause() instanceof TimeoutException)) {
        throw e;
      }
      throw new IOException(
          "Gave up after %d s (--timeout). %s".formatted(limit().toSeconds(), lack.apply(last)), e);
    }
  }
}
